"""WIQA's questions and scoring. The published training questions are generated again from the graphs."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

from qrkit.parsers.quartet.graphs import DOWNSTREAM, Graph, nodes

from qrkit import Explanation
from qrkit.events import cleaned, find_events
from qrkit.explaining import Inquiry, inquiry
from qrkit.process_scoring import NO_EFFECT_SHARE, score_explanations
from qrkit.rows import Row

from .setup import Figures, Setup

WAYS = ("more", "less", "no_effect")
MORE, LESS, NONE = range(3)
SCORED = 2000


class Question(NamedTuple):
    """`i` and `j` are -1 for no effect; `di` and `de` index `WAYS`."""

    steps: tuple[str, ...]
    perturbation: str
    effect: str
    i: int = -1
    j: int = -1
    di: int = NONE
    de: int = NONE


def way(sign: int) -> int:
    return MORE if sign > 0 else LESS


def generate(setup: Setup, count: int) -> list[list[Question]]:
    """`count` groups. A third are one question with no effect; the rest are P on M, M on E and, first, P on E."""
    graphs, rng = [row.validated(Graph) for row in setup.rows("wiqa/graphs-train.jsonl")], random.Random(setup.seed)
    groups = []
    while len(groups) < count:
        graph, other = rng.choices(graphs, k=2)
        steps, outcome = tuple(map(cleaned, graph.steps)), 1 if graph.Y_affects_outcome == "more" else -1
        events = [(event.text, event.role, event.sign) for event in nodes(graph, 0)]
        events += [
            (cleaned(graph.para_outcome_accelerate), "O", outcome),
            (cleaned(graph.para_outcome_decelerate), "O", -outcome),
        ]
        cause, effect = rng.choice(events), rng.choice(events)
        if effect[1] not in DOWNSTREAM.get(cause[1], "") or graph.X_step is None or graph.Y_step is None:
            continue
        if rng.random() < 1 / 3 and other.prompt != graph.prompt and nodes(other, 0):
            groups.append([Question(steps, rng.choice(nodes(other, 0)).text, effect[0])])
            continue
        middle = [event for event in events if event[1] == "Y" and effect[1] == "O"]
        i, j, di = graph.X_step, max(graph.X_step, graph.Y_step), 1 if graph.X_direction == "more" else -1
        pairs = [(cause, effect), *([(cause, middle[0]), (middle[0], effect)] if middle else [])]
        groups.append([Question(steps, a[0], b[0], i, j, way(a[2] * di), way(a[2] * b[2])) for a, b in pairs])
    return groups


def dev(setup: Setup) -> tuple[list[Row], list[Inquiry]]:
    """A fixed sample of the rows that have an explanation: a BERT pass over them all would take half a system's time."""
    rows = [
        row
        for row in setup.rows("wiqa/dev.jsonl")
        if "explanation" in row.fields and find_events(row.fields["question"]["stem"])
    ]
    rows = sorted(
        random.Random(0).sample(rows, min(SCORED, len(rows))), key=lambda row: row.fields["question"]["para_steps"]
    )
    return rows, [inquiry(row.fields["question"]["para_steps"], row.fields["question"]["stem"]) for row in rows]


def unlabelled(asked: Inquiry) -> Question:
    """Only the last step is ever empty, so leaving it out moves no index."""
    return Question(tuple(filter(None, asked.steps)), asked.events.perturbation, asked.events.effect)


def explanation(i: int, j: int, di: int, de: int) -> Explanation:
    return Explanation(effect=WAYS[de], i=i, j=j, di=WAYS[di], dj=WAYS[di])


def figures(rows: Sequence[Row], results: Sequence[Explanation]) -> Figures:
    """The interval is the normal one at 95%, for the two reweighted groups of questions."""
    report = score_explanations(zip(rows, results, strict=True))
    variance = 0.0
    for none, weight in ((True, NO_EFFECT_SHARE), (False, 1 - NO_EFFECT_SHARE)):
        labels = [row.fields["question"]["answer_label"] for row in rows]
        if right := [
            result.effect == label
            for label, result in zip(labels, results, strict=True)
            if (label == "no_effect") == none
        ]:
            variance += weight**2 * (share := sum(right) / len(right)) * (1 - share) / len(right)
    report["interval"] = [round(report["accuracy"] + side * 196 * math.sqrt(variance), 1) for side in (-1, 1)]
    return report if results[0].i is not None else report | dict.fromkeys(("i", "j", "di", "explanation"))


def majority(setup: Setup) -> Figures:
    rows, _ = dev(setup)
    return figures(rows, [explanation(-1, -1, NONE, NONE)] * len(rows))
