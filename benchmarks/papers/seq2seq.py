"""QuaSP: an LSTM encoder, and an attending LSTM decoder that emits the grammar's productions."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import torch
from qrkit.parsers.neural.packing import padded
from qrkit.parsers.quasp.productions import FIXED_ACTIONS, Bounds, Claim, Sketch, State, derivation
from torch import Tensor, nn

from qrkit import Reading, Theory
from qrkit.forms import Atom, LogicalForm, Qrel, Qval

from . import lstm, quarel
from .setup import Figures, Setup

NAMES = list(quarel.THEORY.by_name)
BOUNDS = Bounds(len(NAMES), len(NAMES), numbers=0, fewest_options=2, most_options=2)
ACTIONS = START = FIXED_ACTIONS + len(NAMES)
WIDTH = 2 * lstm.HIDDEN
BEAM = 10
SWAP = {"world1": "world2", "world2": "world1"}


class Sample(NamedTuple):
    words: list[str]
    forms: list[LogicalForm]
    """Any of them is right."""


def _sketch(form: LogicalForm) -> Sketch:
    def claim(atom: Atom) -> Claim:
        kind, up = ("qrel", atom.direction == "higher") if isinstance(atom, Qrel) else ("qval", atom.value == "high")
        return Claim(kind, NAMES.index(atom.property), 1 if up else -1, worlds=(int(atom.world[-1]) - 1,))

    return tuple(tuple(map(claim, part)) for part in (form.setup, *form.options))


def _form(sketch: Sketch) -> LogicalForm:
    def atom(claim: Claim) -> Atom:
        place = {"property": NAMES[claim.property], "world": f"world{claim.worlds[0] + 1}"}
        if claim.kind == "qrel":
            return Qrel(direction="higher" if claim.sign > 0 else "lower", **place)
        return Qval(value="high" if claim.sign > 0 else "low", **place)

    setup, *options = (tuple(map(atom, part)) for part in sketch)
    return LogicalForm(setup=setup, options=tuple(options))


@cache
def _allowed(state: State | None) -> Tensor:
    """A finished path, which only pads its batch, has one action."""
    return torch.zeros(ACTIONS, dtype=torch.bool).index_fill(
        0, torch.tensor(state.allowed(BOUNDS) if state else [0], dtype=torch.long), True
    )


@cache
def _derivation(form: LogicalForm) -> list[tuple[State, int]] | None:
    return derivation(_sketch(form), BOUNDS)


class Seq2Seq(nn.Module):
    """Properties are outputs like any other, so it knows only those that it was trained on."""

    def __init__(self, device: torch.device) -> None:
        super().__init__()
        self.encoder = lstm.Encoder(device)
        self.action = nn.Embedding(ACTIONS + 1, 64)
        self.cell = nn.LSTMCell(64 + WIDTH, WIDTH)
        self.query = nn.Linear(WIDTH, WIDTH, bias=False)
        self.output = nn.Sequential(nn.Dropout(0.2), nn.Linear(2 * WIDTH, ACTIONS))

    def links(self, sentences: Sequence[Sequence[str]]) -> Tensor | None:
        """Scores between words and properties, for a model that chooses properties by linking."""
        return None

    def step(
        self, encoded: list[Tensor], memory: list[Tensor], previous: Tensor, states: Sequence[State | None]
    ) -> tuple[Tensor, list[Tensor]]:
        """The log-probabilities of each row's next action. `memory` is the LSTM's two states and the last attention."""
        words, present, *links = encoded
        hidden, cell = self.cell(torch.cat([self.action(previous), memory[2]], 1), (memory[0], memory[1]))
        attention = (self.query(hidden)[:, None] @ words.mT).masked_fill(~present[:, None], -1e4).softmax(2)
        attended = (attention @ words)[:, 0]
        scores = self.output(torch.cat([hidden, attended], 1))
        if links:
            scores = torch.cat([scores[:, :FIXED_ACTIONS], (attention @ links[0])[:, 0]], 1)
        allowed = torch.stack([*map(_allowed, states)]).to(scores.device)
        return scores.masked_fill(~allowed, -1e4).log_softmax(1), [hidden, cell, attended]

    def begin(self, sentences: Sequence[Sequence[str]]) -> tuple[list[Tensor], list[Tensor]]:
        words, present = self.encoder(sentences)
        links, summary = self.links(sentences), words.sum(1) / present.sum(1, keepdim=True)
        return [words, present, *([] if links is None else [links])], [summary, torch.zeros_like(summary), summary]

    def seen_as(self, actions: Tensor) -> Tensor:
        """What the decoder is told of the action that it took."""
        return actions

    def loss(self, samples: Sequence[Sample]) -> Tensor:
        paths = [
            (row, steps) for row, sample in enumerate(samples) for form in sample.forms if (steps := _derivation(form))
        ]
        rows = [row for row, _ in paths]
        encoded, memory = (
            [tensor[rows] for tensor in tensors] for tensors in self.begin([sample.words for sample in samples])
        )
        actions = padded([[START, *(action for _, action in steps)] for _, steps in paths], 0, encoded[0].device)
        total = encoded[0].new_zeros(len(paths))
        for time in range(actions.shape[1] - 1):
            states = [steps[time][0] if time < len(steps) else None for _, steps in paths]
            scores, memory = self.step(encoded, memory, self.seen_as(actions[:, time]), states)
            total = total + scores[range(len(paths)), actions[:, time + 1]]
        return -torch.stack([total[[row == own for row in rows]].logsumexp(0) for own in sorted(set(rows))]).mean()

    @torch.no_grad()
    def search(self, words: Sequence[str]) -> list[tuple[float, LogicalForm]]:
        encoded, memory = self.begin([words])
        beam, finished = [(0.0, State(), START, 0)], []
        while beam:
            totals, states, previous, rows = zip(*beam, strict=True)
            taken = self.seen_as(torch.tensor(previous, device=encoded[0].device))
            scores, memory = self.step(
                [t[[0] * len(beam)] for t in encoded], [t[list(rows)] for t in memory], taken, states
            )
            options = [
                (totals[row] + float(scores[row, a]), row, a)
                for row, state in enumerate(states)
                for a in state.allowed(BOUNDS)
            ]
            beam = [
                (total, states[row].after(action, BOUNDS), action, row)
                for total, row, action in sorted(options)[-BEAM:]
            ]
            finished += [(math.exp(total), _form(state.parts)) for total, state, _, _ in beam if not state.stack]
            beam = [entry for entry in beam if entry[1].stack]
        return sorted(finished, key=lambda pair: -pair[0])


class LstmParser:
    """A `qrkit.Parser`, for the theory `quarel` alone."""

    def __init__(self, model: Seq2Seq, words_of: Callable[[str], list[str]] = quarel.words) -> None:
        self._model, self._words_of = model, words_of

    def read(self, questions: Sequence[str], theory: Theory) -> list[list[Reading]]:
        return [
            [
                Reading(form=form, confidence=min(1.0, probability), options=tuple(quarel.parts(question)[1]))
                for probability, form in self._model.search(self._words_of(question) or ["?"])
            ]
            for question in questions
        ]


def run(setup: Setup) -> Figures:
    """Either numbering of the worlds is right, since nothing tells the model which is first."""
    samples = [
        Sample(quarel.words(e.laid_out()[0]), [e.forms[0], e.forms[0].renamed(SWAP)]) for e in quarel.examples(setup)
    ]
    model = Seq2Seq(setup.device)
    lstm.train(model, samples, model.loss, setup, epochs=15)
    return quarel.of_parser(setup, LstmParser(model)) | {"substitute": lstm.SUBSTITUTE}
