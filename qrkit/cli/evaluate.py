"""`qrkit eval`."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from .. import evaluation
from ..errors import QrkitError
from ..pipeline import Pipeline
from . import batches, flags
from .output import say, say_json
from .solve import row_solver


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
    as_json: flags.Json = False,
) -> None:
    """Score a parser on a labelled file. Shares are percentages."""
    path = labelled or file
    if path is None or (labelled and file):
        raise QrkitError("give one labelled file")
    with closing(Pipeline(parser, model, device.value)) as pipeline:
        report = evaluation.score(batches.results_of(path, row_solver(pipeline, path, theory, context, min_confidence)))
    if not report["questions"] and "none_refused" not in report:
        raise QrkitError(f"{path} has no rows")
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
