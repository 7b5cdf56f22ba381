"""A two-layer BiLSTM that predicts A or B, with no logical form."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from qrkit.rows import Row

from . import lstm, quarel
from .setup import Figures, Setup


class Classifier(nn.Module):
    def __init__(self, device: torch.device) -> None:
        super().__init__()
        self.encoder = lstm.Encoder(device, layers=2)
        self.choose = nn.Linear(2 * lstm.HIDDEN, 2)

    def forward(self, rows: Sequence[Row]) -> Tensor:
        states, present = self.encoder([quarel.words(row.question()) for row in rows])
        return self.choose(states.masked_fill(~present[..., None], -1).amax(1))

    def loss(self, rows: Sequence[Row]) -> Tensor:
        logits = self(rows)
        return nn.functional.cross_entropy(
            logits, torch.tensor([row.fields["answer_index"] for row in rows], device=logits.device)
        )


def run(setup: Setup) -> Figures:
    model, rows = Classifier(setup.device), setup.rows("quarel/dev.jsonl")
    lstm.train(model, setup.rows("quarel/train.jsonl"), model.loss, setup, epochs=10)
    with torch.no_grad():
        return quarel.of_choices(rows, model(rows).argmax(1).tolist()) | {"substitute": lstm.SUBSTITUTE}
