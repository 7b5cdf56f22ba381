"""Checking a theory: its `expect` lines."""

from collections.abc import Iterator
from typing import Literal

from .answers import answer_form
from .engine.comparing import compare
from .engine.connection import Engine
from .errors import MissingDependency, QrkitError
from .forms import Frozen
from .statements import Expectation
from .theory import Theory


class Problem(Frozen):
    severity: Literal["error", "warning"]
    kind: str
    source: str
    message: str


def failed_expectations(engine: Engine, theory: Theory) -> Iterator[Problem]:
    for expectation in theory.expectations:
        if reason := _failure(engine, theory, expectation):
            message = f"{expectation} fails: {reason}"
            yield Problem(severity="error", kind="expect", source=expectation.source, message=message)


def _failure(engine: Engine, theory: Theory, expectation: Expectation) -> str | None:
    try:
        answer = answer_form(expectation.form, compare(engine, theory, expectation.form, expectation.context), theory)
    except MissingDependency:
        raise
    except QrkitError as error:
        return str(error)
    return None if answer.choice == "A" else answer.reason or f"option {answer.choice} follows, not the first"
