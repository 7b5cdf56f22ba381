"""qrkit's own front ends, with their shipped weights. `make weights` trains those."""

from contextlib import closing

from qrkit.explaining import explain_many
from qrkit.pipeline import Pipeline

from . import quarel, wiqa
from .setup import Figures, Setup


def ccg(setup: Setup) -> Figures:
    return quarel.of_parser(setup, "ccg", min_confidence=None)


def quasp(setup: Setup) -> Figures:
    return quarel.of_parser(setup, "quasp")


def quartet(setup: Setup) -> Figures:
    rows, asked = wiqa.dev(setup)
    with closing(Pipeline("quartet", device=setup.device.type)) as pipeline:
        return wiqa.figures(rows, list(explain_many(pipeline, asked)))
