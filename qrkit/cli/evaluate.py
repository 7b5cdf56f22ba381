"""`qrkit eval`."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from .. import evaluation, rows
from ..errors import QrkitError
from ..interventions import Scope
from ..pipeline import Pipeline
from ..process_scoring import score_explanations
from ..theory import Theory
from . import batches, flags, solve, whatif
from .output import say, say_json


def evaluate(
    labelled: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="Labelled rows, one JSON object a line.")
    ] = None,
    file: Annotated[Path | None, typer.Option("--file", help="The same as FILE.")] = None,
    theory: flags.TheoryName = None,
    context: flags.Context = None,
    parser: flags.ParserName = None,
    model: flags.Model = None,
    device: flags.Device = flags.DeviceName.auto,
    min_confidence: flags.MinConfidence = None,
    transpose: flags.Transpose = False,
    as_json: flags.Json = False,
) -> None:
    """Score a parser on a labelled file. Shares are percentages."""
    path = labelled or file
    if path is None or (labelled and file):
        raise QrkitError("give one labelled file")
    if (first := next(rows.read_rows(path), None) if path.is_file() else None) is None:
        raise QrkitError(f"{path} is not a file with rows in it")
    named = None if theory is None else Theory.load(theory, transpose=transpose)
    with closing(Pipeline(parser, model, device.value)) as pipeline:
        if isinstance(question := first.fields.get("question"), dict) and "para_steps" in question:
            solver = whatif.row_solver(pipeline, path, named, Scope(context), min_confidence)
            report = score_explanations(batches.results_of(path, solver))
        elif "more" in first.fields or "less" in first.fields:
            solver = whatif.row_solver(pipeline, path, named, Scope(context), min_confidence)
            report = evaluation.score_interventions(batches.results_of(path, solver))
        else:
            solver = solve.row_solver(pipeline, path, named, context, min_confidence)
            report = evaluation.score(batches.results_of(path, solver))
    if as_json:
        say_json(report)
    else:
        say(*_report_lines(report))


def _report_lines(report: Mapping[str, object], indent: str = "") -> Iterator[str]:
    for key, value in report.items():
        label = indent + key.replace("_", " ")
        if isinstance(value, dict):
            yield from (label, *_report_lines(value, indent + "  "))
        else:
            yield f"{label:<36}{'-' if value is None else f'{value:.1f}%' if isinstance(value, float) else value}"
