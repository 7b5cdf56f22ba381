"""`qrkit train` for quartet."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from qrkit import QrkitError, rows
from qrkit.events import cleaned
from qrkit.reading import Training

from ..neural import training
from ..neural.packing import Packed, collate, group_means
from ..neural.training import binary_loss
from .graphs import DOWNSTREAM, Example, Graph, generate
from .model import Judged, Network, Passage

EPOCHS = 2
LEARNING_RATE = 6e-4
BATCH = 2

_SIGN = {"more": 1, "less": -1}


class _Target(NamedTuple):
    example: Example
    passage: Passage
    packed: Packed


def train(job: Training) -> None:
    graphs = []
    for row in (row for path in job.files for row in rows.read_rows(path)):
        graphs.append(graph := row.validated(Graph))
        if not graph.steps or any(
            step is not None and step >= len(graph.steps) for step in (graph.X_step, graph.Y_step)
        ):
            raise row.error("X_step and Y_step must index the row's steps")
    if not graphs:
        raise QrkitError("there are no rows to train on")
    settings = {"epochs": (epochs := job.epochs or EPOCHS), "learning_rate": job.learning_rate or LEARNING_RATE}
    network, record = training.begin(job, "quartet", Network, settings)
    rng, batches = random.Random(job.seed), []
    for _ in range(epochs):
        targets = []
        for example in generate(graphs, rng):
            passage = network.passage([*map(cleaned, example.graphs[0].steps)], example.given)
            targets.append(
                _Target(example, passage, network.with_events(passage, [event.text for event in example.events]))
            )
        batches += training.shuffled_batches(targets, lambda target: len(target.packed.ids), BATCH, rng)
    training.fit(network, batches, partial(_loss, network), job, record)
    training.finish(job, record, network)


def _loss(network: Network, targets: Sequence[_Target]) -> Tensor:
    batch = collate([target.packed for target in targets], network.encoder.device)
    states = network.encode(batch)
    means = group_means(states, batch.groups, max(len(target.example.events) for target in targets))
    terms = [
        term
        for (example, passage, _), text, events in zip(targets, states, means, strict=True)
        for term in _lessons(example, network.judge(passage, text, events[: len(example.events)]))
    ]
    return torch.stack(terms).sum() / sum(len(target.example.events) for target in targets)


def _lessons(example: Example, judged: Judged) -> Iterator[Tensor]:
    events = example.events
    yield 1.5 * binary_loss(judged.related, [bool(event.role) for event in events])
    outcomes = [n for n, event in enumerate(events) if event.role == "O"]
    yield binary_loss(judged.helps[outcomes], [events[n].sign > 0 for n in outcomes])
    for index, graph in enumerate(example.graphs):
        own = [n for n, event in enumerate(events) if event.graph == index]
        outcome = _SIGN.get(graph.Y_affects_outcome, 0)
        signs = {n: events[n].sign for n in own} | {n: events[n].sign * outcome for n in outcomes if outcome}
        if outcome:
            yield 0.5 * binary_loss(judged.helps[own], [signs[n] * outcome > 0 for n in own])
        # The answer itself: a product of two signs, which is right even where the graph's outcome is mislabelled.
        if pairs := [(a, b) for a in own for b in signs if events[b].role in DOWNSTREAM.get(events[a].role, "")]:
            first, second = (torch.tanh(judged.helps[list(side)] / 2) for side in zip(*pairs, strict=True))
            wanted = first.new_tensor([signs[a] * signs[b] for a, b in pairs])
            yield -len(own) * torch.log((1 + 0.98 * wanted * first * second) / 2).mean()
        causes = [n for n in own if events[n].role in DOWNSTREAM]
        if graph.X_direction:
            yield 0.4 * binary_loss(
                judged.raises_step[causes], [signs[n] * _SIGN[graph.X_direction] > 0 for n in causes]
            )
        for pointed, step in ((judged.entry, graph.X_step), (judged.exit, graph.Y_step)):
            if step is not None and step >= 0:
                yield -0.2 * pointed[own + outcomes, step].sum()
