"""Our readers with one part taken out at a time: python -m benchmarks.ablations [NAME...]"""

import sys
import time
from collections.abc import Callable
from contextlib import closing
from unittest.mock import patch

import torch

from qrkit import evaluation, rows
from qrkit.errors import unknown
from qrkit.pipeline import Pipeline

from .measure import DATA
from .papers import ours
from .papers.setup import Setup


def questions() -> str:
    """With every guess accepted."""
    figures = []
    with closing(Pipeline("quasp", device="cpu")) as pipeline:
        for path in (DATA / "quarel/dev.jsonl", DATA / "domains/dev.jsonl"):
            labelled = [row for row in rows.read_rows(path) if row.fields.get("form") != "none"]
            find = rows.theory_finder(path, None)
            answers = pipeline.solve_many((rows.query_of(row, find, None) for row in labelled), min_confidence=0)
            figures.append(f"{path.parent.name} {evaluation.score(zip(labelled, answers, strict=True))['accuracy']}")
    return ", ".join(figures)


def processes() -> str:
    figures = ours.quartet(Setup(DATA, 0, torch.device("cpu")))
    return ", ".join(f"{field} {figures[field]}" for field in ("accuracy", "i", "j", "explanation"))


# What to score, and the name in qrkit.parsers that gets another value.
ABLATIONS: dict[str, tuple[Callable[[], str], str, object]] = {
    "no-second-look": (questions, "quasp.reader.SURE", 0),
    "no-shortlist": (questions, "quasp.reader.FIRST_TRY", 100),
    "shortlist-only": (questions, "quasp.reader.SETTLED", 0),
    "no-echoes": (questions, "quasp.probes.ECHOED", 1),
    "no-prior": (questions, "quasp.priors._prior", lambda _, told, asked: 0.05 if told == asked else 1),
    "floats": (questions, "neural.quantized.is_faster_on", lambda _: False),
    "no-shared-words": (processes, "quartet.steps.SHARED_WORD", 0),
    "no-usual-span": (processes, "quartet.steps.PER_STEP", 0),
}


def main(names: list[str]) -> None:
    for name in names or ["whole", *ABLATIONS]:
        started = time.perf_counter()
        if name == "whole":
            figures = questions()
        elif name in ABLATIONS:
            score, target, value = ABLATIONS[name]
            with patch(f"qrkit.parsers.{target}", value):
                figures = score()
        else:
            raise SystemExit(unknown("ablation", name, ["whole", *ABLATIONS]))
        print(f"{name}: {figures}; {time.perf_counter() - started:.0f} s", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
