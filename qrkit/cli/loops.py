"""`qrkit loops`."""

from collections import Counter
from typing import Annotated

import typer

from ..loops import MOST_LOOPS, find_loops
from ..theory import Theory
from . import flags
from .output import chain_text, say, say_json, warn


def loops(
    theory: flags.TheoryArgument,
    context: flags.Context = None,
    most: Annotated[int, typer.Option("--max-loops", min=1, max=10**6, help="Stop after this many.")] = MOST_LOOPS,
    transpose: flags.Transpose = False,
    as_json: flags.Json = False,
) -> None:
    """List the feedback loops, shortest first."""
    found = find_loops(Theory.load(theory, transpose=transpose), context, most)
    if as_json:
        say_json(found.model_dump(mode="json"))
    else:
        kinds = Counter(loop.kind for loop in found.loops)
        total = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
        say(*(f"{loop.kind:<12} {chain_text(loop.links)}" for loop in found.loops), f"Loops: {total or 'none'}.")
    if found.truncated:
        bound = f"its bound of {most} loops (--max-loops)" if len(found.loops) == most else "its bound on steps"
        warn(f"The search reached {bound}, so there may be more.")
