"""Beam search over the decoder's actions, for a whole batch of questions at once."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import torch

from .model import HIDDEN, Decoder, Evidence, steps_of
from .productions import FIXED_ACTIONS, Bounds, Sketch, State

WIDTH = 24
MARGIN = 7.0


class _Hypothesis(NamedTuple):
    question: int
    score: float
    state: State
    action: int
    row: int


def search(decoder: Decoder, evidence: Evidence, bounds: Sequence[Bounds]) -> list[dict[Sketch, float]]:
    """For each question, its likeliest sketches with their probabilities."""
    finished: list[dict[Sketch, float]] = [defaultdict(float) for _ in bounds]
    live = [_Hypothesis(question, 0.0, State(), FIXED_ACTIONS, question) for question in range(len(bounds))]
    hidden = evidence.told.new_zeros(len(bounds), HIDDEN)
    while live:
        steps = steps_of([(h.question, h.action, h.state) for h in live], bounds, evidence)
        hidden = decoder.cell(decoder.inputs(steps)[:, None], hidden[[h.row for h in live]][None])[1][0]
        scores = decoder(hidden, steps, evidence) + hidden.new_tensor([h.score for h in live])[:, None]
        candidates: dict[int, list[tuple[float, int, int]]] = defaultdict(list)
        for (row, action), score in zip(
            torch.nonzero(steps.allowed).tolist(), scores[steps.allowed].tolist(), strict=True
        ):
            candidates[live[row].question].append((score, row, action))
        following: list[_Hypothesis] = []
        for question, scored in candidates.items():
            merged: dict[State, _Hypothesis] = {}
            scored.sort(reverse=True)
            best = max(scored[0][0], math.log(max(finished[question].values(), default=0) or 1e-300))
            for score, row, action in scored[:WIDTH]:
                if score < best - MARGIN:
                    break
                state = live[row].state.after(action, bounds[question])
                if not state.stack:
                    finished[question][state.parts] += math.exp(score)
                elif twin := merged.get(state):  # the same claims in another order
                    merged[state] = twin._replace(score=twin.score + math.log1p(math.exp(score - twin.score)))
                else:
                    merged[state] = _Hypothesis(question, score, state, action, row)
            following += merged.values()
        live = following
    return finished
