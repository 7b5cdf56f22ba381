"""The Python API."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Self

from .engine.connection import TIME_LIMIT
from .errors import QrkitError
from .explaining import explain, inquiry
from .given import NO_THEORY
from .interventions import Scope, as_names, whatif, whatif_in_english
from .pipeline import Pipeline, Query
from .reading import Parser
from .results import Answer, Explanation, LongRun, Pushes, WhatIf
from .theory import Graph, Theory


class Reasoner:
    """Answers questions from one theory. Its Prolog worker and its parser start on first need."""

    def __init__(
        self,
        theory: Theory | str | os.PathLike[str] | Graph | None = None,
        parser: str | Parser | None = None,
        *,
        model: str | os.PathLike[str] | None = None,
        device: str = "auto",
        time_limit: float = TIME_LIMIT,
    ) -> None:
        self.theory = theory if isinstance(theory, Theory) else Theory.load("quarel" if theory is None else theory)
        self._rebuild = partial(
            Reasoner, None if theory is None else self.theory, parser, model=model, device=device, time_limit=time_limit
        )
        self._named = theory is not None
        self._pipeline = Pipeline(parser, None if model is None else Path(model), device, time_limit)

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

    def whatif(
        self,
        question: str | None = None,
        *,
        more: Iterable[str] = (),
        less: Iterable[str] = (),
        on: Iterable[str] | None = None,
        context: str | None = None,
        max_steps: int | None = None,
        long_run: bool = False,
        min_confidence: float | None = None,
    ) -> WhatIf | LongRun:
        """The effects of an intervention, given in English or as `more` and `less`."""
        scope, asked = (
            Scope(context, max_steps, long_run),
            Pushes(more=as_names(more), less=as_names(less), on=as_names(on)),
        )
        if question is None:
            return whatif(self._pipeline, self.theory, asked, scope)
        if asked.more or asked.less:
            raise QrkitError("give a question or `more` and `less`, not both")
        return whatif_in_english(self._pipeline, self.theory, question, scope, min_confidence, asked.on)

    def explain(self, passage: str | Sequence[str], question: str, given: str | None = None) -> Explanation:
        """What a change does to a process described in text or as a list of steps. It does not use the theory."""
        return explain(self._pipeline, inquiry(passage, question, given))

    def close(self) -> None:
        """Stop the worker. Another call starts a new one."""
        self._pipeline.close()

    def __reduce__(self) -> tuple[Callable[[], "Reasoner"], tuple[()]]:
        """A copy in another process starts its own worker and parser."""
        return self._rebuild, ()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
