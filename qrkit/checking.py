"""Linting a theory, and running its `expect` lines."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from .answers import answer_form
from .engine.comparing import compare
from .engine.connection import Engine
from .errors import QrkitError, caught
from .forms import Frozen
from .names import spoken
from .statements import Expectation, Link, Property
from .theory import Theory


class Problem(Frozen):
    severity: Literal["error", "warning"]
    kind: Literal["unlinked", "duplicate", "contradiction", "word", "expect"]
    source: str
    message: str

    def __str__(self) -> str:
        return f"{self.source}: {self.severity}: {self.message}"


def problems(engine: Engine, theory: Theory) -> list[Problem]:
    found = [*_unlinked(theory), *_near_duplicates(theory), *_contradictions(theory), *_contested_words(theory)]
    for expectation in theory.expectations:
        if reason := _failure(engine, theory, expectation):
            message = f"{expectation} fails: {reason}"
            found.append(Problem(severity="error", kind="expect", source=expectation.source, message=message))
    return found


def _unlinked(theory: Theory) -> Iterator[Problem]:
    linked = {name for link in theory.links for name in (link.cause, link.effect)}
    for entry in theory.properties:
        if entry.name not in linked:
            message = f"{entry.name!r} is unlinked: no link mentions it"
            yield Problem(severity="warning", kind="unlinked", source=entry.source, message=message)


def _spellings(name: str) -> set[str]:
    """Two names share one of these if they differ in case, spacing, a plural or, when long, by one letter."""
    plain = re.sub(r"[\W_]", "", spoken(name).casefold()) or name
    spellings = {re.sub(r"(?<=\w{3})(ies|es|s|e|y)$", "", plain), plain}
    if 7 <= len(plain) <= 40 and plain.isalpha():
        spellings |= {plain[:n] + plain[n + 1 :] for n in range(1, len(plain) - 1)}
    return spellings


def _near_duplicates(theory: Theory) -> Iterator[Problem]:
    owners: dict[str, Property] = {}
    for entry in theory.properties:
        earlier = [owners.setdefault(spelling, entry) for spelling in sorted(_spellings(entry.name))]
        if twin := next((other for other in earlier if other is not entry), None):
            message = f"{entry.name!r} is nearly a duplicate of {twin.name!r} ({twin.source})"
            yield Problem(severity="warning", kind="duplicate", source=entry.source, message=message)


def _contradictions(theory: Theory) -> Iterator[Problem]:
    earlier: dict[tuple[str, str, str], dict[str | None, Link]] = defaultdict(dict)
    for link in theory.links:
        opposed = earlier[link.cause, link.effect, {"+": "-", "-": "+"}.get(link.sign, "")]
        if (
            rival := opposed.get(link.context)
            or opposed.get(None)
            or (link.context is None and next(iter(opposed.values()), None))
        ):
            message = f"{link.head()} contradicts {rival.head()} ({rival.source}), so chains through them are ambiguous"
            yield Problem(severity="warning", kind="contradiction", source=link.source, message=message)
        earlier[link.cause, link.effect, link.sign].setdefault(link.context, link)


def _contested_words(theory: Theory) -> Iterator[Problem]:
    """Properties of different contexts may share a word: the rest of a question tells them apart."""
    contexts: dict[str, set[str | None]] = defaultdict(set)
    for link in theory.links:
        for name in (link.cause, link.effect):
            contexts[name].add(link.context)

    def meet(first: str, second: str) -> bool:
        one, other = contexts[first] or {None}, contexts[second] or {None}
        return None in one | other or bool(one & other)

    owners = defaultdict(list, {spoken(entry.name).casefold(): [entry.name] for entry in theory.properties})
    for entry in theory.properties:
        messages = [
            f"the word {word!r} is claimed by both directions of {entry.name!r}"
            for word in entry.lower
            if word.casefold() in {higher.casefold() for higher in entry.higher}
        ]
        for word in dict.fromkeys(word.casefold() for word in entry.names + entry.higher + entry.lower):
            if rival := next((name for name in owners[word] if name != entry.name and meet(name, entry.name)), None):
                messages.append(f"the word {word!r} is claimed by both {rival!r} and {entry.name!r}")
            owners[word].append(entry.name)
        yield from (Problem(severity="warning", kind="word", source=entry.source, message=text) for text in messages)


def _failure(engine: Engine, theory: Theory, expectation: Expectation) -> str | None:
    judgement = caught(compare, engine, theory, expectation.form, expectation.context)
    if isinstance(judgement, QrkitError):
        return str(judgement)
    answer = answer_form(expectation.form, judgement, theory)
    return (
        None
        if answer.choice == "A"
        else (answer.reason or f"option {answer.choice} follows, not the first").partition("\n")[0]
    )
