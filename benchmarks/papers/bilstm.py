"""A two-layer BiLSTM that predicts A or B, with no logical form."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from . import lstm, quarel
from .setup import Figures, Setup


class Classifier(nn.Module):
    def __init__(self, device: torch.device) -> None:
        super().__init__()
        self.encoder = lstm.Encoder(device, layers=2)
        self.choose = nn.Linear(2 * lstm.HIDDEN, 2)

    def forward(self, questions: Sequence[list[str]]) -> Tensor:
        states, present = self.encoder(questions)
        return self.choose(states.masked_fill(~present[..., None], -1).amax(1))

    def loss(self, items: Sequence[tuple[list[str], int]]) -> Tensor:
        questions, answers = zip(*items, strict=True)
        logits = self(questions)
        return nn.functional.cross_entropy(logits, torch.tensor(answers, device=logits.device))


def run(setup: Setup) -> Figures:
    model, rows = Classifier(setup.device), setup.rows("quarel/dev.jsonl")
    items = [(quarel.words(row.question()), row.fields["answer_index"]) for row in setup.rows("quarel/train.jsonl")]
    lstm.train(model, items, model.loss, setup, epochs=10)
    with torch.no_grad():
        choices = [int(model([quarel.words(row.question())]).argmax()) for row in rows]
    return quarel.of_choices(rows, choices) | {"substitute": lstm.SUBSTITUTE}
