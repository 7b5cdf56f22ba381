"""What to do when the theory cannot answer: the nearest names, and the command that would mend it."""

import shlex
from collections.abc import Sequence

from .errors import nearest_names
from .formats import is_share_link
from .statements import Link
from .theory import Theory


def _command(theory: Theory, *arguments: str) -> str:
    """A theory that is not the user's own .qr file is extended in a new one."""
    target = [theory.origin] if theory.origin.endswith(".qr") else ["my.qr"]
    extends = (
        ["--extends", theory.origin]
        if theory.origin and not theory.origin.endswith(".qr") and not is_share_link(theory.origin)
        else []
    )
    return shlex.join(["qrkit", "author-theory", *target, *extends, *arguments])


def for_no_chain(theory: Theory, observed: str, asked: str) -> str:
    ends = [(link.cause, link.effect) for link in theory.links if asked in (link.cause, link.effect)]
    nearest = sorted({name for pair in ends for name in pair} - {asked})[:5]
    link = Link(relation="q+", cause=observed, effect=asked)
    return (f"\nThe properties linked to {asked} are {', '.join(nearest)}." if nearest else "") + (
        f"\nIf one drives the other, add the link (q- if they move apart): {_command(theory, '--link', link.head())}"
    )


def for_no_property(theory: Theory, phrase: str, guesses: Sequence[str] = ()) -> str:
    nearest = list(dict.fromkeys([*nearest_names(phrase, theory.by_name), *guesses, *list(theory.by_name)[:3]]))[:3]
    return (
        f"no property of the theory matches “{phrase}”; the nearest are {', '.join(nearest)}."
        f"\nTo teach it the phrase, name the property, old or new: {_command(theory, '--property', 'NAME', '--names', phrase)}"
    )
