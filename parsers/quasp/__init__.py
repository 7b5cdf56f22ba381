"""The neural parser: a pretrained encoder, and a decoder held to the grammar of logical forms."""

from collections.abc import Sequence
from pathlib import Path

from qrkit import Reading, Theory
from qrkit.reading import Intervention, Training, Unread

from ..neural import missing_packages


class QuaspParser:
    """Neural. Reads questions as people write them, about any theory."""

    priority = 10
    min_confidence = 0.6
    missing = staticmethod(missing_packages)

    def __init__(self, model: Path | None = None, device: str = "auto") -> None:
        from .reader import Reader

        self._reader = Reader.load(model, device)

    def read(self, questions: Sequence[str], theory: Theory) -> list[Sequence[Reading]]:
        return [understood.readings for understood in self._reader.understand(questions, theory)]

    def read_interventions(self, questions: Sequence[str], theory: Theory) -> list[Intervention | Unread]:
        from .interventions import read_interventions

        return read_interventions(self._reader, questions, theory)

    @staticmethod
    def train(job: Training) -> None:
        from .trainer import train

        train(job)
