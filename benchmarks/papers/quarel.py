"""QuaRel's data and scoring, for every system that is tried on it."""

import math
import re
from collections.abc import Sequence
from contextlib import closing

from qrkit.parsers.layout import find_options
from qrkit.parsers.quasp.examples import Example, read_examples

from qrkit import Answer, Parser, Theory, evaluation
from qrkit.form_scoring import labelled_form
from qrkit.forms import option_letter
from qrkit.pipeline import Pipeline, Query
from qrkit.rows import Row

from .setup import SMOKE_ROWS, Figures, Setup

THEORY = Theory.load("quarel")
FRICTION = {"smoothness", "friction", "heat", "speed", "distance"}


def words(text: str) -> list[str]:
    return re.findall(r"\w+|[^\w\s]", text.casefold())


def parts(question: str) -> tuple[str, list[str]]:
    """The story and its two options."""
    layout = find_options(question)
    return question[: layout.stem_end], [*(question[start:end] for start, end in layout.options), "", ""][:2]


def examples(setup: Setup) -> list[Example]:
    read = [example for _, example in read_examples(setup.path("quarel/train.jsonl"), THEORY) if example]
    return read[: setup.amount(len(read), SMOKE_ROWS)]


def properties(row: Row) -> set[str]:
    form = labelled_form(row)
    return {atom.property for atom in form.atoms()} if form else set()


def figures(rows: Sequence[Row], answers: Sequence[Answer]) -> Figures:
    """As in the paper, a refusal scores one half. The interval is Wilson's, at 95%."""
    pairs = list(zip(rows, answers, strict=True))
    report = evaluation.score(pairs)
    friction = evaluation.score(pair for pair in pairs if properties(pair[0]) and properties(pair[0]) <= FRICTION)
    accuracy = report["accuracy_with_refusals_as_half"]
    share, spread = accuracy / 100, 1.96**2 / len(rows)
    margin = math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    return {
        "accuracy": accuracy,
        "interval": [round(100 * (share + spread / 2 + way * margin) / (1 + spread), 1) for way in (-1, 1)],
        "friction": friction["accuracy_with_refusals_as_half"],
        "answered": report["answered"],
        "exact_form": report.get("exact_form") if any(answer.lf for answer in answers) else None,
        "questions": len(rows),
    }


def of_choices(rows: Sequence[Row], choices: Sequence[int | None]) -> Figures:
    """For a system that picks an option with no logical form."""
    refused = Answer(status="undetermined")
    return figures(
        rows, [refused if n is None else Answer(status="answered", choice=option_letter(n), answer="") for n in choices]
    )


def of_parser(
    setup: Setup, parser: Parser | str, rows: Sequence[Row] | None = None, min_confidence: float | None = 0
) -> Figures:
    rows = setup.rows("quarel/dev.jsonl") if rows is None else rows
    with closing(Pipeline(parser, device=setup.device.type)) as pipeline:
        return figures(
            rows, list(pipeline.solve_many((Query(THEORY, row.question()) for row in rows), None, min_confidence))
        )
