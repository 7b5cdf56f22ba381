"""`qrkit check`."""

from contextlib import closing

import typer

from ..checking import failed_expectations
from ..engine.connection import Engine
from ..theory import Theory
from . import flags
from .output import say, say_json


def check(theory: flags.TheoryArgument, as_json: flags.Json = False) -> None:
    """Run a theory's `expect` lines."""
    loaded = Theory.load(theory)
    with closing(Engine()) as engine:
        failures = list(failed_expectations(engine, loaded))
    counts = {
        "properties": len(loaded.properties),
        "links": len(loaded.links),
        "expectations": len(loaded.expectations),
    }
    if as_json:
        say_json({"ok": not failures, **counts, "problems": [problem.model_dump() for problem in failures]})
    else:
        say(
            *(f"{problem.source}: {problem.severity}: {problem.message}" for problem in failures),
            f"{counts['properties']} properties, {counts['links']} links; "
            f"{counts['expectations'] - len(failures)} of {counts['expectations']} expectations hold.",
        )
    raise typer.Exit(1 if failures else 0)
