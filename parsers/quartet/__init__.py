"""The process reader: from a passage and two events to a small theory."""

from collections.abc import Sequence
from pathlib import Path

from qrkit.events import Events
from qrkit.reading import Process, Training

from ..neural import missing_packages


class QuartetParser:
    """Neural. Reads a process described in text, for whatif --passage."""

    priority = 10
    missing = staticmethod(missing_packages)

    def __init__(self, model: Path | None = None, device: str = "auto") -> None:
        from ..neural.folders import open_model
        from .model import Network
        from .reader import Reader

        self._reader = Reader(open_model(model, "quartet", Network, device)[0])

    def read_process(self, steps: Sequence[str], events: Sequence[Events], given: str) -> list[Process]:
        return self._reader.read(steps, events, given)

    @staticmethod
    def train(job: Training) -> None:
        from .trainer import train

        train(job)
