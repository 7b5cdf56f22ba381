"""QUARTET: BERT with heads for the two steps and the two directions, and the paper's two ablations of it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from qrkit import Explanation

from . import bert, wiqa
from .setup import Figures, Setup
from .wiqa import NONE, Question


class Quartet(nn.Module):
    def __init__(
        self, setup: Setup, sees_perturbation: bool = True, taught: Sequence[str] = ("i", "j", "di", "de")
    ) -> None:
        super().__init__()
        self.reader, self._sees_perturbation, self._taught = bert.Reader(setup), sees_perturbation, taught
        width = self.reader.width
        self.first, self.second, self.directions = nn.Linear(width, 1), nn.Linear(2 * width, 1), nn.Linear(width, 6)

    def forward(self, questions: Sequence[Question]) -> dict[str, Tensor]:
        read = self.reader(questions if self._sees_perturbation else [q._replace(perturbation="") for q in questions])
        i = self.first(read.steps)[..., 0].masked_fill(~read.present, -1e4)
        joined = torch.cat([read.steps, read.steps * i.softmax(1)[..., None]], 2)
        di, de = self.directions(read.whole).split(3, 1)
        return {"i": i, "j": self.second(joined)[..., 0].masked_fill(~read.present, -1e4), "di": di, "de": de}

    def loss(self, groups: Sequence[list[Question]]) -> Tensor:
        logits = self(questions := [group[0] for group in groups])
        terms = [
            nn.functional.cross_entropy(
                logits[field], bert.labels(questions, field, logits[field]), ignore_index=-1, reduction="sum"
            )
            for field in self._taught
        ]
        return torch.stack(terms).sum() / len(questions)

    def predict(self, questions: Sequence[Question]) -> list[Explanation]:
        """The constraints: no effect has no steps, and otherwise i ≤ j."""
        logits, results = self(questions), []
        for i, j, di, de in zip(*logits.values(), strict=True):
            first, effect = int(i.argmax()), int(de.argmax())
            found = (
                (-1, -1, NONE) if effect == NONE else (first, first + int(j[first:].argmax()), int(di[:NONE].argmax()))
            )
            results.append(wiqa.explanation(*found, effect))
        return results


def run(setup: Setup) -> Figures:
    return bert.train_and_score(setup, lambda: Quartet(setup))


def effect_only(setup: Setup) -> Figures:
    return bert.train_and_score(setup, lambda: Quartet(setup, sees_perturbation=False))


def answer_loss_only(setup: Setup) -> Figures:
    return bert.train_and_score(setup, lambda: Quartet(setup, taught=["de"]))
