"""The prose reader: from sentences such as "Dearer goods sell less" to links."""

from pathlib import Path

from qrkit import Theory
from qrkit.reading import Training

from ..neural import missing_packages


class ProseParser:
    """Neural. Reads links from prose, for --given and --from-text."""

    priority = 10
    missing = staticmethod(missing_packages)

    def __init__(self, model: Path | None = None, device: str = "auto") -> None:
        from ..neural.folders import open_model
        from .model import Network

        self._network = open_model(model, "prose", Network, device)[0].for_reading()

    def read_links(self, text: str, known: Theory, insist: bool) -> Theory:
        from .drafting import draft

        return draft(self._network, text, known, insist)

    @staticmethod
    def train(job: Training) -> None:
        from .trainer import train

        train(job)
