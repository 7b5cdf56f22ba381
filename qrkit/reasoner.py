"""The Python API."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from .given import NO_THEORY
from .pipeline import Pipeline, Query
from .reading import Parser
from .results import Answer
from .theory import Theory


class Reasoner:
    """Answers questions from one theory. Its Prolog worker and its parser start on first need."""

    def __init__(
        self,
        theory: Theory | str | os.PathLike[str] | None = None,
        parser: str | Parser | None = None,
        *,
        model: str | os.PathLike[str] | None = None,
        device: str = "auto",
    ) -> None:
        self.theory = theory if isinstance(theory, Theory) else Theory.load("quarel" if theory is None else theory)
        self._named = theory is not None
        self._pipeline = Pipeline(parser, None if model is None else Path(model), device)

    def solve(
        self, question: str, given: str | None = None, context: str | None = None, min_confidence: float | None = None
    ) -> Answer:
        """Answer a question in English."""
        theory = self.theory if given is None or self._named else NO_THEORY
        return self._pipeline.solve(Query(theory, question, given=given), context, min_confidence)

    def solve_many(
        self, questions: Iterable[str], *, context: str | None = None, min_confidence: float | None = None
    ) -> Iterator[Answer]:
        """Answer questions lazily, in batches and in order. A bad one gets the status `error`."""
        return self._pipeline.solve_many((Query(self.theory, text) for text in questions), context, min_confidence)

    def solve_lf(self, lf: str, context: str | None = None) -> Answer:
        """Answer a logical form."""
        return self._pipeline.solve_lf(self.theory, lf, context)

    def close(self) -> None:
        """Stop the worker. Another call starts a new one."""
        self._pipeline.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
