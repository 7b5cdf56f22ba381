"""Running a file of rows through a command, to standard output or into a file that can be resumed."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import tee
from pathlib import Path
from typing import Any, TextIO

import typer

from .. import files, rows
from ..errors import QrkitError
from ..results import Result
from .output import json_line, progress

Solver = Callable[[Iterable[rows.Row]], Iterator[Result]]


def results_of(
    path: Path, solver: Solver, remaining: Iterator[rows.Row] | None = None, done: int = 0
) -> Iterator[tuple[rows.Row, Any]]:
    kept, solved = tee(remaining or rows.read_rows(path))
    return progress(zip(kept, solver(solved), strict=True), rows.count_rows(path), done)


def check_flags(file: Path | None, output: Path | None, resume: bool) -> None:
    if (output and not file) or (resume and not output):
        raise QrkitError("--output goes with --file, and --resume with --output")


def print_results(path: Path, solver: Solver, output: Path | None, resume: bool) -> None:
    remaining, done, failed = rows.read_rows(path), 0, False
    if output and output.is_file() and output.stat().st_size:
        if not resume or (path.exists() and output.samefile(path)):
            raise QrkitError(f"{output} already exists; pass --resume to go on from where it ends, or remove it")
        done, failed = _skip_finished(remaining, output)
    with _sink(output) as sink:
        for row, result in results_of(path, solver, remaining, done):
            failed |= result.status == "error"
            print(json_line({"id": row.id, **result.model_dump(mode="json")}), file=sink, flush=True)
    raise typer.Exit(2 if failed else 0)


@contextmanager
def _sink(output: Path | None) -> Iterator[TextIO]:
    if output is None:
        yield sys.stdout
    else:
        with files.reporting("write", output), output.open("a", encoding="utf-8") as sink:
            yield sink


def _skip_finished(remaining: Iterator[rows.Row], output: Path) -> tuple[int, bool]:
    """How many rows `output` already holds, and whether one failed. A last line that was cut short is removed."""
    done, size, failed = 0, 0, False
    with files.opened(output) as file:
        for line in file:
            if not line.endswith(b"\n") and b'{"id": '.startswith(line[:7]):
                break
            row = next(remaining, None)
            try:
                result = json.loads(line)
                matches, failed = row is not None and result["id"] == row.id, failed or result["status"] == "error"
            except (ValueError, LookupError, TypeError):
                matches = False
            if not matches:
                raise QrkitError(
                    f"cannot resume: line {done + 1} of {output} is not the result of this file's row {done + 1}"
                )
            done, size = done + 1, size + len(line)
    with files.reporting("write", output):
        os.truncate(output, size)
    return done, failed
