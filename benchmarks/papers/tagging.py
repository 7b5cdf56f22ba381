"""A CRF over BERT's step vectors, which tags each step as beginning, inside or ending the chain, or outside it."""

from collections.abc import Sequence

from qrkit.parsers.neural.packing import padded
from torch import Tensor, nn
from torchcrf import CRF

from qrkit import Explanation

from . import bert, wiqa
from .setup import Figures, Setup
from .wiqa import NONE, Question

# Each of the first three is followed by its opposite. B and I carry di, and E the answer.
BEGINS, INSIDE, ENDS, OUTSIDE = 0, 2, 4, 6


def tags_of(question: Question) -> list[int]:
    tags = [OUTSIDE] * len(question.steps)
    if question.de != NONE:
        tags[question.i : question.j] = [
            (INSIDE if n else BEGINS) + question.di for n in range(question.j - question.i)
        ]
        tags[question.j] = ENDS + question.de
    return tags


class Tagger(nn.Module):
    def __init__(self, setup: Setup) -> None:
        super().__init__()
        self.reader = bert.Reader(setup)
        self.emit, self.crf = nn.Linear(self.reader.width, OUTSIDE + 1), CRF(OUTSIDE + 1, batch_first=True)

    def loss(self, groups: Sequence[list[Question]]) -> Tensor:
        read = self.reader(questions := [group[0] for group in groups])
        return -self.crf(
            self.emit(read.steps), padded([*map(tags_of, questions)], OUTSIDE, read.steps.device), read.present, "mean"
        )

    def predict(self, questions: Sequence[Question]) -> list[Explanation]:
        read, results = self.reader(questions), []
        for tags in self.crf.decode(self.emit(read.steps), read.present):
            chain = [step for step, tag in enumerate(tags) if tag != OUTSIDE]
            found = (chain[0], chain[-1], tags[chain[0]] % 2, tags[chain[-1]] % 2) if chain else (-1, -1, NONE, NONE)
            results.append(wiqa.explanation(*found))
        return results


def run(setup: Setup) -> Figures:
    return bert.train_and_score(setup, lambda: Tagger(setup))
