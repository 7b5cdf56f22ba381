"""`qrkit solve`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from .. import drawing, rows
from ..errors import QrkitError
from ..given import NO_THEORY
from ..pipeline import Pipeline, Query
from ..results import Answer
from ..theory import Theory
from . import batches, flags
from .output import proof_lines, say, say_json


def solve(
    question: Annotated[str | None, typer.Argument(help="A question in English.")] = None,
    lf: Annotated[str | None, typer.Option("--lf", help="A logical form, instead of a question.")] = None,
    file: flags.File = None,
    output: flags.Output = None,
    resume: flags.Resume = False,
    theory: flags.TheoryName = None,
    given: Annotated[
        str | None, typer.Option(help="A sentence whose links are the theory, or override --theory.")
    ] = None,
    context: flags.Context = None,
    parser: flags.ParserName = None,
    model: flags.Model = None,
    device: flags.Device = flags.DeviceName.auto,
    min_confidence: flags.MinConfidence = None,
    transpose: flags.Transpose = False,
    draw: flags.Draw = None,
    as_json: flags.Json = False,
) -> None:
    """Answer a question, a logical form or a file of them, with a proof. The default theory is quarel."""
    if sum(source is not None for source in (question, lf, file)) != 1:
        raise QrkitError("give one of a question, --lf or --file")
    if file and draw:
        raise QrkitError("--draw shows one result, so it does not go with --file")
    batches.check_flags(file, output, resume)
    drawing.check_ending(draw)
    named = None if theory is None else Theory.load(theory, transpose=transpose)
    with closing(Pipeline(parser, model, device.value)) as pipeline:
        if file is not None:
            batches.print_results(
                file, row_solver(pipeline, file, named, context, min_confidence, given), output, resume
            )
        loaded = named or (Theory.load("quarel") if given is None else NO_THEORY)
        answer, used = pipeline.solve_with_theory(Query(loaded, question, lf, given), context, min_confidence)
    if as_json:
        say_json(answer.model_dump(mode="json"))
    else:
        say(*answer_lines(answer))
    if draw:
        drawing.draw(draw, used, answer)
    raise typer.Exit(0 if answer.status == "answered" else 1)


def row_solver(
    pipeline: Pipeline,
    path: Path,
    named: Theory | None,
    context: str | None,
    min_confidence: float | None,
    given: str | None = None,
) -> batches.Solver:
    if named is not None:
        named.check_context(context)
    find = rows.theory_finder(path, named, given is not None)
    return lambda batch: pipeline.solve_many(
        (rows.query_of(row, find, given) for row in batch), context, min_confidence
    )


def answer_lines(answer: Answer) -> list[str]:
    if answer.status == "answered":
        lines = [f"Answer: {f'({answer.choice}) ' if answer.choice else ''}{answer.answer}", answer.sentence or ""]
    else:
        lines = [f"No answer ({answer.status.replace('_', ' ')}): {answer.reason}"]
    if answer.parser and answer.lf:
        lines += ["", f"Read by {answer.parser} (confidence {answer.confidence:.2f}) as:", f"  {answer.lf}"]
        lines += [f"  {world} = {phrase}" for world, phrase in answer.worlds.items()]
    return lines + proof_lines("Proof:" if answer.status == "answered" else "What the theory says:", answer.proof)
