"""The errors that a user can cause."""

import difflib
from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class QrkitError(Exception):
    """Bad usage or input. Every error that a user can cause is one of these."""

    exit_code = 2


class MissingDependency(QrkitError):
    """Something has to be installed or downloaded first."""

    exit_code = 3


def caught(action: Callable[Arguments, Value], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value | QrkitError:
    """For one item of many: its result, or the error that is its own. A missing program is everyone's."""
    try:
        return action(*args, **kwargs)
    except MissingDependency:
        raise
    except QrkitError as error:
        return error


def nearest_names(name: str, known: Iterable[str], cutoff: float = 0.6) -> list[str]:
    """Up to three of the known names that look like `name`, best first."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    return [by_folded[match] for match in difflib.get_close_matches(name.casefold()[:100], by_folded, 3, cutoff)]


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """The message for a name that is not known, with suggestions."""
    names = sorted(known)
    message = f"unknown {kind} {name[:100]!r}"
    if near := nearest_names(name, names):
        return f"{message}; did you mean {' or '.join(map(repr, near))}?"
    if 0 < len(names) <= 20:
        return f"{message}; choose from {', '.join(map(repr, names))}"
    return message
