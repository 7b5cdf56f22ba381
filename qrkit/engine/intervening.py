"""Asking the rule base what follows from an intervention."""

from collections.abc import Sequence

from ..results import Effect
from ..theory import Theory
from .connection import Engine
from .numbering import Numbering

_EFFECTS = {
    "higher": "more",
    "lower": "less",
    "none": "no_effect",
    **{e: e for e in ("ambiguous", "unknown", "undecided")},
}


def intervene(
    engine: Engine,
    theory: Theory,
    pushes: dict[str, int],
    targets: Sequence[str],
    context: str | None,
    max_steps: int | None,
) -> list[Effect]:
    def request(numbering: Numbering) -> str:
        number = numbering.properties
        pushed = ",".join(f"{number[name]}-{'higher' if pushes[name] > 0 else 'lower'}" for name in sorted(pushes))
        contexts, asked = numbering.searched_contexts(context), [number[name] for name in targets]
        return f"intervene({numbering.key},{contexts},[{pushed}],{asked},{'inf' if max_steps is None else max_steps})"

    (_, reply), numbering = engine.ask(theory, request)

    return [
        Effect.model_validate(
            {
                "property": name,
                "effect": _EFFECTS[effect],
                "nearest": _EFFECTS[nearest],
                "chains": [[*map(numbering.step, reversed(chain))] for chain in chains],
            }
        )
        for name, (effect, nearest, *chains) in zip(targets, reply, strict=True)
    ]
