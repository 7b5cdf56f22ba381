"""Links read from a given sentence, alone or laid over a theory."""

from .front_ends import FrontEnds
from .theory import Theory, assemble

NO_THEORY = Theory()


def with_given(front_ends: FrontEnds, theory: Theory, given: str) -> Theory | None:
    """The sentence's links replace the theory's on the same pair. None if it states no link."""
    stated: Theory = front_ends.call("read_links", given, theory, True)
    if not stated.links:
        return None
    pairs = {frozenset((link.cause, link.effect)) for link in stated.links}
    kept = [link for link in theory.links if frozenset((link.cause, link.effect)) not in pairs]
    added = [link.model_copy(update={"source": "given"}) for link in stated.links]
    return assemble(
        [*theory.properties, *stated.properties, *kept, *added, *theory.orders], theory.contexts, theory.origin
    )
