"""`qrkit whatif`."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .. import drawing, explaining, files, formats, rows
from ..errors import QrkitError, caught
from ..interventions import Scope, whatif_in_english
from ..interventions import whatif as intervene
from ..pipeline import Pipeline
from ..results import LongRun, Pushes, Result, WhatIf
from ..theory import Theory
from . import batches, explain, flags
from .effects import effect_lines
from .output import say

Names = list[str] | None


def whatif(
    question: Annotated[str | None, Argument(help="An intervention in English.")] = None,
    theory: flags.TheoryName = None,
    more: Annotated[Names, Option(help="Push this property up. May be repeated.")] = None,
    less: Annotated[Names, Option(help="Push this property down. May be repeated.")] = None,
    on: Annotated[Names, Option(help="Report only this property. May be repeated.")] = None,
    context: flags.Context = None,
    max_steps: Annotated[int | None, Option(min=1, help="Follow chains of at most this many links.")] = None,
    long_run: Annotated[bool, Option("--long-run", help="The equilibrium's response, with feedback.")] = False,
    passage: Annotated[Path | None, Option(help="A process described in text, instead of a theory.")] = None,
    given: Annotated[str | None, Option(help="Background knowledge to add to the passage.")] = None,
    save_theory: Annotated[Path | None, Option(help="Write the small theory that the passage was read into.")] = None,
    file: flags.File = None,
    output: flags.Output = None,
    resume: flags.Resume = False,
    parser: flags.ParserName = None,
    model: flags.Model = None,
    device: flags.Device = flags.DeviceName.auto,
    min_confidence: flags.MinConfidence = None,
    transpose: flags.Transpose = False,
    draw: flags.Draw = None,
    as_json: flags.Json = False,
) -> None:
    """Push on a property, and see what follows and why. The default theory is quarel."""
    if (question is not None) + (file is not None) + bool(more or less) != 1:
        raise QrkitError("give one of --more or --less, a question, or --file")
    if file and (draw or save_theory):
        raise QrkitError("--draw and --save-theory are for one result, so they do not go with --file")
    scope, asked = Scope(context, max_steps, long_run), Pushes(more=more or [], less=less or [], on=on or [])
    if passage and (theory or more or less or on or scope != Scope()):
        raise QrkitError("--passage takes a question, and no flags about a theory or its properties")
    if (given or save_theory) and not (passage or file):
        raise QrkitError("--given and --save-theory go with --passage")
    batches.check_flags(file, output, resume)
    drawing.check_ending(draw)
    if save_theory:
        formats.writer(save_theory)
    named = None if theory is None else Theory.load(theory, transpose=transpose)
    text = files.read_text(passage) if passage else None
    with closing(Pipeline(parser, model, device.value)) as pipeline:
        if file is not None:
            batches.print_results(
                file, row_solver(pipeline, file, named, scope, min_confidence, asked.on, text, given), output, resume
            )
        if text is not None:
            explain.report(
                explaining.explain(pipeline, explaining.inquiry(text, question, given)), as_json, save_theory, draw
            )
            return
        loaded = Theory.load("quarel") if named is None else named
        if question is None:
            result = intervene(pipeline, loaded, asked, scope)
        else:
            result = whatif_in_english(pipeline, loaded, question, scope, min_confidence, asked.on)
    if as_json:
        print(result.model_dump_json())
    else:
        say(*effect_lines(result, result.reading or asked))
    if draw:
        drawing.draw(draw, loaded, result, result.reading or asked)
    raise typer.Exit(0 if result.status == "answered" else 1)


def row_solver(
    pipeline: Pipeline,
    path: Path,
    named: Theory | None,
    scope: Scope,
    min_confidence: float | None,
    on: Sequence[str] = (),
    passage: str | None = None,
    given: str | None = None,
) -> batches.Solver:
    """A row with a passage is explained; any other is asked of a theory."""
    find = rows.theory_finder(path, named)

    def of_a_theory(row: rows.Row) -> WhatIf | LongRun:
        return whatif_in_english(pipeline, find(row), row.question(), scope, min_confidence, on)

    def solve_all(batch: Iterable[rows.Row]) -> Iterator[Result]:
        paired = ((row, caught(explain.row_inquiry, row, passage, given)) for row in batch)
        for has_passage, run in groupby(paired, lambda pair: pair[1] is not None):
            if has_passage:
                yield from explaining.explain_many(pipeline, (asked for _, asked in run if asked is not None))
                continue
            for result in (caught(of_a_theory, row) for row, _ in run):
                yield WhatIf(status="error", reason=str(result)) if isinstance(result, QrkitError) else result

    return solve_all
