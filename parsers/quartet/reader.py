"""Reading a passage and pairs of events into small theories."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor

from qrkit import QrkitError, Theory
from qrkit.events import Events
from qrkit.reading import Process
from qrkit.statements import Link, Property, Relation
from qrkit.theory import assemble

from ..neural.packing import collate, group_means
from .model import LONGEST_EVENT, Judged, Network, Passage
from .steps import best_steps

LONGEST_PASSAGE = 450
KEPT_PASSAGES = 16
EVENTS_AT_ONCE = 24
# Log-odds of being related, chosen on the dev questions. An effect is nearly always about the passage.
PERTURBATION_RELATED = 0.5
EFFECT_RELATED = -5.0

_DIRECTED = re.compile(r"(?i)\b(more|less|fewer|no|not)\b")


class _Encoded(NamedTuple):
    passage: Passage
    states: Tensor
    memory: list[Tensor]


class Reader:
    def __init__(self, network: Network) -> None:
        self._network = network.for_reading()
        self._encoded = lru_cache(KEPT_PASSAGES)(self._encode)

    def _encode(self, steps: tuple[str, ...], given: str) -> _Encoded:
        """The passage attends to no event, so its work is done once for all questions."""
        network, memory = self._network, list[Tensor]()
        passage = network.passage(steps, given)
        if (length := len(passage.packed.ids)) > LONGEST_PASSAGE:
            raise QrkitError(f"the passage has {length} tokens; the limit is {LONGEST_PASSAGE}, about 350 words")
        return _Encoded(
            passage,
            network.encode(collate([passage.packed], network.encoder.device), memory)[0],
            memory,
        )

    @torch.inference_mode()
    def judge(self, steps: Sequence[str], events: Sequence[str], given: str) -> dict[str, Judged]:
        network, (passage, text, memory) = self._network, self._encoded(tuple(filter(None, steps)), given)
        judged: dict[str, Judged] = {}
        for start in range(0, len(events), EVENTS_AT_ONCE):
            some = events[start : start + EVENTS_AT_ONCE]
            batch = collate([network.with_events(passage, some)], network.encoder.device)
            states = network.encode(batch, memory)
            found = network.judge(passage, text, group_means(states, batch.groups[:, len(text) :], len(some))[0])
            judged |= {event: Judged._make(field[row] for field in found) for row, event in enumerate(some)}
        return judged

    def read(self, steps: Sequence[str], events: Sequence[Events], given: str) -> list[Process]:
        pairs = [(pair.perturbation, _as_an_event(pair)) for pair in events]
        distinct = list(dict.fromkeys(event for pair in pairs for event in pair))
        if any(len(self._network.encoder.tokenize(event).ids) > LONGEST_EVENT for event in distinct):
            raise QrkitError(f"an event is too long: the limit is {LONGEST_EVENT} tokens")
        judged = self.judge(steps, distinct, given)
        return [
            _process(steps, pair, judged[cause], judged[effect])
            for pair, (cause, effect) in zip(events, pairs, strict=True)
        ]


def _as_an_event(events: Events) -> str:
    if events.effect_is_a_thing and not _DIRECTED.search(events.effect):
        return "more " + re.sub(r"(?i)^(the )?((amount|number|rate|level) of )?", "", events.effect)
    return events.effect


def _process(steps: Sequence[str], events: Events, cause: Judged, effect: Judged) -> Process:
    names = [f"step {number}" for number in range(1, len(steps) + 1)]
    used = [(name, text) for name, text in zip(names, steps, strict=True) if text]
    perturbation = f"{events.perturbation} (the change)" if events.perturbation in names else events.perturbation
    outcome = f"{events.effect} (the effect)" if events.effect in [*names, perturbation] else events.effect

    def link(source: str, target: str, positive: bool, note: str | None, step: str) -> Link:
        relation: Relation = "q+" if positive else "q-"
        return Link(
            relation=relation, cause=source, effect=target, note=note, source=f"passage:{names.index(step) + 1}"
        )

    links = [link(before, after, True, text, after) for (before, _), (after, text) in pairwise(used)]
    (entry, entry_text), (leaving, _) = (
        used[index] for index in best_steps([text for _, text in used], events[:2], cause, effect)
    )
    agreement = float(torch.tanh(cause.helps / 2) * torch.tanh(effect.helps / 2))
    raises = bool(cause.raises_step > 0)
    if cause_fits := bool(cause.related > PERTURBATION_RELATED):
        links.insert(0, link(perturbation, entry, raises, entry_text, entry))
    if effect_fits := bool(effect.related > EFFECT_RELATED):
        links.append(link(leaving, outcome, raises == (agreement > 0), None, leaving))
    related = float(cause.related.sigmoid() * (1 if effect_fits else effect.related.sigmoid()))
    properties = [
        Property(name=perturbation),
        Property(name=outcome),
        *(Property(name=name, names=(text,)) for name, text in used),
    ]
    theory: Theory = assemble([*properties, *links])
    confidence = related * (1 + abs(agreement)) / 2 if cause_fits and effect_fits else 1 - related
    return Process(theory=theory, perturbation=perturbation, effect=outcome, steps=tuple(names), confidence=confidence)
