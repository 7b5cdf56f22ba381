"""Systems that predict the answer alone: plain BERT, and RoBERTa with flipped and chained questions."""

from collections.abc import Sequence

import torch
from qrkit.parsers.quartet.graphs import Event
from torch import Tensor, nn

from qrkit import Explanation

from . import bert, wiqa
from .setup import Figures, Setup
from .wiqa import LESS, MORE, NONE, Question

CONSISTENCY = 0.5
_FLIPPED = [LESS, MORE, NONE]


class Classifier(nn.Module):
    def __init__(self, setup: Setup, name: str) -> None:
        super().__init__()
        self.reader = bert.Reader(setup, name)
        self.answer = nn.Linear(self.reader.width, 3)

    def forward(self, questions: Sequence[Question]) -> Tensor:
        return self.answer(self.reader(questions).whole).log_softmax(1)

    def loss(self, groups: Sequence[list[Question]]) -> Tensor:
        scores = self(questions := [group[0] for group in groups])
        return nn.functional.nll_loss(scores, bert.labels(questions, "de", scores))

    def predict(self, questions: Sequence[Question]) -> list[Explanation]:
        return [Explanation(effect=wiqa.WAYS[best]) for best in self(questions).argmax(1).tolist()]


class Consistent(Classifier):
    """A flipped question should get the opposite answer, and two chained answers should imply the third."""

    def loss(self, groups: Sequence[list[Question]]) -> Tensor:
        flips = [Event(group[0].effect, "").reversed() for group in groups]
        extended = [
            [*group, *([group[0]._replace(effect=flip.text, de=_FLIPPED[group[0].de])] if flip else [])]
            for group, flip in zip(groups, flips, strict=True)
        ]
        scores = self(questions := [question for group in extended for question in group])
        penalties = [scores.new_zeros(())]
        for group, flip, own in zip(groups, flips, scores.split([*map(len, extended)]), strict=True):
            if flip:
                penalties.append((own[0, group[0].de] - own[-1, _FLIPPED[group[0].de]]).abs())
            if len(group) == 3:
                penalties.append((own[1, group[1].de] + own[2, group[2].de] - own[0, group[0].de]).relu())
        answered = nn.functional.nll_loss(scores, bert.labels(questions, "de", scores))
        return answered + CONSISTENCY * torch.stack(penalties).sum() / len(questions)


def plain(setup: Setup) -> Figures:
    return bert.train_and_score(setup, lambda: Classifier(setup, bert.BERT))


def augmented(setup: Setup) -> Figures:
    """Each question brings about one more with it, so half as many fit in the time."""
    return bert.train_and_score(setup, lambda: Consistent(setup, bert.ROBERTA), share=0.5)
