"""Lighting a result up on the map."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from . import files
from .errors import QrkitError
from .formats.dot import Highlight, picture
from .results import Answer, Explanation, LongRun, Pushes, Result, WhatIf
from .statements import Link, Property
from .theory import Theory, assemble

ENDINGS = (".svg", ".png", ".dot", ".gv")
_WORDS = {"more": "▲ more", "less": "▼ less", "ambiguous": "▲▼ ambiguous", "unknown": "? unknown"}


def _links(result: Result) -> Iterable[tuple[str, str, str]]:
    if isinstance(result, WhatIf):
        return (
            (step.cause, step.effect, step.sign)
            for effect in result.effects
            for chain in effect.chains
            for step in chain
        )
    steps = [] if isinstance(result, LongRun) else result.proof
    return ((step.cause, step.effect, step.sign) for step in steps if step.cause and step.effect and step.sign)


def highlight_of(result: Result, pushed: Pushes | None = None) -> Highlight:
    words = {}
    if isinstance(result, WhatIf | LongRun):
        words = {effect.property: _WORDS[effect.effect] for effect in result.effects if effect.effect in _WORDS}
        if (pushed := pushed or result.reading) and isinstance(result, WhatIf):
            words |= dict.fromkeys(pushed.more, "▲ pushed up") | dict.fromkeys(pushed.less, "▼ pushed down")
    if isinstance(result, Explanation) and result.theory:
        words = {entry.name: entry.names[0] for entry in result.theory.properties if entry.names}
        words |= {
            str(result.perturbation): "▲ supposed",
            str(result.outcome): _WORDS.get(str(result.effect), "no effect"),
        }
    return Highlight(
        frozenset(_links(result)),
        words,
        (result.sentence or "") if isinstance(result, Answer) else "",
        not isinstance(result, Explanation),
    )


def check_ending(path: Path | None) -> None:
    if path is not None and path.suffix.lower() not in ENDINGS:
        raise QrkitError(f"--draw writes {', '.join(ENDINGS)} files, not {path.name}")


def draw(path: Path, theory: Theory, result: Result, pushed: Pushes | None = None) -> None:
    files.write_atomically(path, picture(theory, path.suffix.lower(), highlight_of(result, pushed)))


def for_a_notebook(shown: Theory | Result) -> str | None:
    """A result does not keep its theory, so it draws its own links. None makes the notebook show text."""
    if isinstance(shown, Theory):
        theory, highlight = shown, Highlight()
    else:
        highlight = highlight_of(shown)
        links = [
            Link.model_validate({"relation": f"q{s}", "cause": c, "effect": e}) for c, e, s in sorted(highlight.links)
        ]
        theory = assemble([*links, *(Property(name=name) for name in highlight.words)])
    with suppress(QrkitError):
        return picture(theory, ".svg", highlight).decode() if theory.properties else None
    return None
