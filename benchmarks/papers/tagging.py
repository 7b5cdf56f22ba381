"""A CRF over BERT's step vectors, which tags each step as beginning, inside or ending the chain, or outside it."""

from collections.abc import Sequence
from itertools import combinations_with_replacement, product

from qrkit.parsers.neural.packing import padded
from torch import Tensor, nn
from torchcrf import CRF

from qrkit import Explanation

from . import bert, wiqa
from .setup import Figures, Setup
from .wiqa import LESS, MORE, NONE, Question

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


def readings_of(question: Question) -> list[Question]:
    """One for each valid sequence of tags. A chain of one step has only an E, so its di is its answer."""
    spans = combinations_with_replacement(range(len(question.steps)), 2)
    return [question._replace(i=-1, j=-1, di=NONE, de=NONE)] + [
        question._replace(i=i, j=j, di=di, de=de)
        for (i, j), di, de in product(spans, (MORE, LESS), (MORE, LESS))
        if i < j or di == de
    ]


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
        emissions = self.emit(self.reader(questions).steps)
        return [self._likeliest(question, emitted) for question, emitted in zip(questions, emissions, strict=True)]

    def _likeliest(self, question: Question, emitted: Tensor) -> Explanation:
        """The likeliest answer, then its best chain. Viterbi would favour no effect, which has one path to the others' many."""
        readings = readings_of(question)
        tags = padded([*map(tags_of, readings)], OUTSIDE, emitted.device)
        chances = self.crf(emitted[: len(question.steps)].expand(len(tags), -1, -1), tags, reduction="none").softmax(0)
        answers = bert.labels(readings, "de", tags)
        answer = answers.bincount(chances).argmax()
        best = readings[int((chances * (answers == answer)).argmax())]
        return wiqa.explanation(best.i, best.j, best.di, best.de)


def run(setup: Setup) -> Figures:
    return bert.train_and_score(setup, lambda: Tagger(setup))
