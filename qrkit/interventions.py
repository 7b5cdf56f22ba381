"""Answering "what if", from named pushes or from English."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from . import answers, limits
from .engine.intervening import intervene
from .errors import QrkitError, unknown
from .events import Events, find_events
from .names import spoken
from .pipeline import Pipeline, threshold_of
from .reading import Intervention, Unread
from .results import LongRun, Pushes, WhatIf
from .theory import Theory


class Scope(NamedTuple):
    context: str | None = None
    max_steps: int | None = None
    long_run: bool = False


def whatif(pipeline: Pipeline, theory: Theory, asked: Pushes, scope: Scope) -> WhatIf | LongRun:
    theory.check_context(scope.context)
    for name in [*asked.more, *asked.less, *asked.on]:
        if name not in theory.by_name:
            raise QrkitError(unknown("property", name, theory.by_name))
    if both := set(asked.more) & set(asked.less):
        raise QrkitError(f"{min(both)!r} cannot be pushed both up and down")
    if not (pushes := dict.fromkeys(asked.more, 1) | dict.fromkeys(asked.less, -1)):
        raise QrkitError("say what to push, with --more or --less or in a question")
    if scope.max_steps is not None and (scope.long_run or type(scope.max_steps) is not int or scope.max_steps < 1):
        raise QrkitError("--max-steps takes a whole number from 1, and does not go with --long-run")
    targets = list(dict.fromkeys(asked.on)) or [name for name in theory.by_name if scope.long_run or name not in pushes]
    if scope.long_run:
        from .long_run import long_run

        return long_run(theory, pushes, targets, scope.context)
    return WhatIf(effects=intervene(pipeline.engine, theory, pushes, targets, scope.context, scope.max_steps))


def whatif_in_english(
    pipeline: Pipeline,
    theory: Theory,
    question: str,
    scope: Scope,
    min_confidence: float | None,
    on: Sequence[str] = (),
) -> WhatIf | LongRun:
    limits.check_length(question)
    threshold = threshold_of(None, min_confidence)
    found: Intervention | Unread
    if (events := find_events(question)) and _are_saved_events(events, theory):
        parser, found = "events", Intervention(more=(events.perturbation,), on=(events.effect,), confidence=1)
    else:
        parser = pipeline.front_ends.get("read_interventions").name
        found = pipeline.front_ends.call("read_interventions", [question], theory)[0]
    if isinstance(found, Unread):
        return WhatIf(status="not_understood", reason=answers.why_unread(found, theory), parser=parser)
    asked = Pushes(more=[*found.more], less=[*found.less], on=[*(on or found.on)])
    read = {"reading": asked, "confidence": round(found.confidence, 4), "parser": parser}
    if found.confidence < threshold:
        reason = answers.doubt(found.confidence, threshold, f"it asks about {described(asked)}")
        return WhatIf(status="not_understood", reason=reason).model_copy(update=read)
    return whatif(pipeline, theory, asked, scope).model_copy(update=read)


def _are_saved_events(events: Events, theory: Theory) -> bool:
    """A theory saved from a passage names two properties after its question's events, so that needs no parser."""
    return {events.perturbation, events.effect} <= theory.by_name.keys() and events.perturbation != events.effect


def described(asked: Pushes) -> str:
    return " and ".join(
        [*(f"more {spoken(name)}" for name in asked.more), *(f"less {spoken(name)}" for name in asked.less)]
    )


def as_names(names: str | Iterable[str] | None) -> list[str]:
    listed = [names] if isinstance(names, str) else list(names or ())
    if not all(isinstance(name, str) for name in listed):
        raise QrkitError("properties are named by text")
    return listed
