"""Running a file of rows through a command."""

from collections.abc import Callable, Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import TypeVar

import typer

from .. import rows
from ..results import Answer
from .output import progress, say_json

Result = TypeVar("Result", bound=Answer)
Solver = Callable[[Iterable[rows.Row]], Iterator[Result]]


def results_of(path: Path, solver: Solver[Result]) -> Iterator[tuple[rows.Row, Result]]:
    kept, solved = tee(rows.read_rows(path))
    return progress(zip(kept, solver(solved), strict=True), rows.count_rows(path))


def print_results(path: Path, solver: Solver[Result]) -> None:
    failed = False
    for row, result in results_of(path, solver):
        failed |= result.status == "error"
        say_json({"id": row.id, **result.model_dump(mode="json")})
    raise typer.Exit(2 if failed else 0)
