"""What a run is given: its flags and its data."""

import random
from dataclasses import dataclass
from pathlib import Path

import torch

from qrkit import QrkitError
from qrkit.rows import Row, read_rows

Figures = dict[str, object]
SMOKE_ROWS = 24
# The paper had all of WIQA's training set. BERT gets through this many in about half an hour on two cores.
QUESTIONS = 5000


@dataclass(frozen=True)
class Setup:
    data: Path
    seed: int
    device: torch.device
    smoke: bool = False
    encoder: str | None = None
    """Stands in for BERT and RoBERTa."""
    questions: int = QUESTIONS
    """To train each of QUARTET's systems on."""

    def path(self, name: str) -> Path:
        if not (self.data / name).is_file():
            raise QrkitError(f"{self.data / name} is missing; benchmarks/data/README.md says where to get it")
        return self.data / name

    def rows(self, name: str) -> list[Row]:
        rows = list(read_rows(self.path(name)))
        return random.Random(0).sample(rows, min(SMOKE_ROWS, len(rows))) if self.smoke else rows

    def amount(self, full: int, smoke: int = 1) -> int:
        return smoke if self.smoke else full
