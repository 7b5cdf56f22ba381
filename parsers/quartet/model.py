"""The network. Each event is a probe, judged alone against the passage, so reversing one reverses the answer."""

import copy
import re
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..ccg.tokens import stem
from ..neural.adapters import Adapted, head
from ..neural.encoder import Encoder
from ..neural.packing import Packed

LONGEST_EVENT = 160
POINTER = 64
_IN_PASSAGE, _BACKGROUND = 1, 2
_WORD = re.compile(r"[^\W\d_]{3,}")
_FILLER = {"the", "and", "are", "more", "less", "not", "there", "for", "with", "from", "into", "that", "have", "has"}


class Passage(NamedTuple):
    packed: Packed
    steps: list[range]
    """The tokens of each step."""
    stems: set[str]


class Judged(NamedTuple):
    """Logits for E events and S steps."""

    related: Tensor  # E
    helps: Tensor  # E: it pushes the process up
    raises_step: Tensor  # E: it means more of the step that it acts on
    entry: Tensor  # E S: the step where a chain that holds this event enters the passage
    exit: Tensor  # E S: and where it leaves


def content_stems(text: str) -> set[str]:
    return {stem(word) for word in _WORD.findall(text.casefold()) if word not in _FILLER}


class Network(Adapted):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__(encoder)
        self.of_event = head(encoder, 3)
        self.of_step = head(encoder, 2)
        self.of_pointer = nn.Linear(encoder.output_width, POINTER)
        self.aim = nn.Linear(POINTER, 2 * POINTER, bias=False)
        self.likeness = nn.Parameter(torch.tensor([0.4, 0.3]))
        self.to(encoder.device)

    def passage(self, steps: Sequence[str], given: str) -> Passage:
        packed, encoder = Packed(), self.encoder
        packed.add([encoder.start], 0)
        places = [packed.add(encoder.tokenize(f"{step}.").ids, len(packed.ids)) for step in steps]
        packed.add(encoder.tokenize(f"{given}.").ids if given else [], len(packed.ids), mark=_BACKGROUND)
        packed.add([encoder.end], len(packed.ids))
        return Passage(packed, places, content_stems(" ".join([*steps, given])))

    def with_events(self, passage: Passage, events: Sequence[str]) -> Packed:
        packed = copy.deepcopy(passage.packed)
        for group, event in enumerate(map(str.lower, events), 1):
            tokens = self.encoder.tokenize(event)
            echoes = [m.span() for m in _WORD.finditer(event) if m[0] not in _FILLER and stem(m[0]) in passage.stems]
            places = packed.add(tokens.ids[:LONGEST_EVENT], len(passage.packed.ids), group)
            for place, (start, end) in zip(places, tokens.spans, strict=False):
                packed.marks[place] = _IN_PASSAGE * any(a < end and start < b for a, b in echoes)
        return packed

    def judge(self, passage: Passage, text: Tensor, events: Tensor) -> Judged:
        """From the states of the passage's tokens, and each event's mean state."""
        steps, events = (
            self.dropout(torch.stack([text[places.start : places.stop].mean(0) for places in passage.steps])),
            self.dropout(events),
        )
        middle = steps[:, : self.encoder.width].mean(0)
        near, far = (nn.functional.normalize(states[:, : self.encoder.width] - middle) for states in (events, steps))
        aims = self.aim(self.of_pointer(events)).view(len(events), 2, POINTER)
        pointed = aims @ self.of_pointer(steps).T / POINTER**0.5 + self.of_step(steps).T
        pointed = (pointed + 10 * self.likeness[:, None] * (near @ far.T)[:, None]).log_softmax(-1)
        return Judged._make([*self.of_event(events).unbind(1), *pointed.unbind(1)])
