"""`qrkit check`."""

from contextlib import closing
from typing import Annotated

import typer

from .. import checking
from ..engine.connection import Engine
from ..theory import Theory
from . import flags
from .output import counted, say, say_json, size_of


def check(
    theory: flags.TheoryArgument,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    transpose: flags.Transpose = False,
    as_json: flags.Json = False,
) -> None:
    """Lint a theory and run its `expect` lines."""
    loaded = Theory.load(theory, transpose=transpose)
    with closing(Engine()) as engine:
        problems = checking.problems(engine, loaded)
    failures = sum(problem.severity == "error" for problem in problems)
    passed = not (problems if strict else failures)
    counts = {
        "properties": len(loaded.properties),
        "links": len(loaded.links),
        "expectations": len(loaded.expectations),
    }
    if as_json:
        say_json({"ok": passed, **counts, "problems": [problem.model_dump() for problem in problems]})
    else:
        say(
            *map(str, problems),
            f"{size_of(loaded)}, {counted(len(problems) - failures, 'warning')}; "
            f"{counts['expectations'] - failures} of {counts['expectations']} expectations hold.",
        )
    raise typer.Exit(0 if passed else 1)
