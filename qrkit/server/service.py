"""The work behind each route. It blocks, so `app.py` runs it on threads."""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from .. import checking, explaining, files, formats, limits
from ..drawing import highlight_of
from ..errors import QrkitError, unknown
from ..formats.dot import Highlight, picture
from ..given import NO_THEORY
from ..interventions import Scope, whatif, whatif_in_english
from ..loops import Loops, find_loops
from ..pipeline import Pipeline, Query
from ..results import LongRun, Pushes
from ..theory import Theory
from ..theory_reader import bundled
from . import messages

DRAWING_SECONDS = 10


@lru_cache(maxsize=16)
def _theory(name: str | None, text: str | None) -> Theory:
    if text is not None:
        if name is not None:
            raise QrkitError("give `theory` or `theory_text`, not both")
        return Theory.parse(text)
    name = "quarel" if name is None else name
    if name not in bundled() and not formats.is_share_link(name):
        raise QrkitError(unknown("bundled theory", name, bundled()))
    return Theory.load(name)


def _svg(theory: Theory, highlight: Highlight) -> str | None:
    """A map that cannot be drawn should not cost the answer."""
    with suppress(QrkitError):
        return picture(theory, ".svg", highlight, DRAWING_SECONDS).decode(errors="replace")
    return None


@contextmanager
def _warnings() -> Iterator[list[str]]:
    """What this thread's readers warn of."""
    found: list[str] = []
    thread = threading.get_ident()

    def keep(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            found.append(record.getMessage())
        return record.thread != thread

    logging.getLogger("qrkit").addFilter(keep)
    try:
        yield found
    finally:
        logging.getLogger("qrkit").removeFilter(keep)


def bundled_text(name: str) -> messages.TheoryReply:
    if name not in bundled():
        raise QrkitError(unknown("bundled theory", name, bundled()))
    return messages.TheoryReply(theory_text=files.read_text(bundled()[name]))


def convert(request: messages.Upload) -> messages.TheoryReply:
    path = Path(re.sub(r"[^\w. -]", "_", request.name))  # a label for messages; nothing is opened
    with _warnings() as warnings:
        theory = formats.read(request.content, path, "", request.transpose)
    text = files.plain_newlines(files.decode(request.content, path)) if theory is None else str(theory)
    return messages.TheoryReply(theory_text=text, warnings=warnings)


def loops(request: messages.About) -> Loops:
    return find_loops(_theory(request.theory, request.theory_text), request.context)


def check(pipeline: Pipeline, request: messages.About) -> messages.CheckReply:
    theory = _theory(request.theory, request.theory_text)
    problems = checking.problems(pipeline.engine, theory)
    return messages.CheckReply(
        ok=all(problem.severity != "error" for problem in problems),
        properties=len(theory.properties),
        links=len(theory.links),
        expectations=len(theory.expectations),
        problems=problems,
        names=list(theory.by_name),
        contexts=list(theory.contexts),
        svg=_svg(theory, Highlight()) if request.draw else None,
    )


def solve(pipeline: Pipeline, request: messages.Solve) -> messages.SolveReply:
    if (request.question is None) == (request.lf is None):
        raise QrkitError("give one of `question` and `lf`")
    only_given = request.given is not None and request.theory is None and request.theory_text is None
    theory = NO_THEORY if only_given else _theory(request.theory, request.theory_text)
    answer, theory = pipeline.solve_with_theory(
        Query(theory, request.question, request.lf, request.given), request.context, request.min_confidence
    )
    return messages.SolveReply(**dict(answer), svg=_svg(theory, highlight_of(answer)) if request.draw else None)


def push(pipeline: Pipeline, request: messages.Push) -> messages.WhatIfReply | messages.LongRunReply:
    theory, scope = (
        _theory(request.theory, request.theory_text),
        Scope(request.context, request.max_steps, request.long_run),
    )
    asked = Pushes(more=request.more, less=request.less, on=request.on)
    if request.question is None:
        result = whatif(pipeline, theory, asked, scope)
    elif asked.more or asked.less:
        raise QrkitError("give a `question` or `more` and `less`, not both")
    else:
        result = whatif_in_english(pipeline, theory, request.question, scope, request.min_confidence, asked.on)
    svg = _svg(theory, highlight_of(result, result.reading or asked)) if request.draw else None
    return (messages.LongRunReply if isinstance(result, LongRun) else messages.WhatIfReply)(**dict(result), svg=svg)


def explain(pipeline: Pipeline, request: messages.Explain) -> messages.ExplainReply:
    result = explaining.explain(pipeline, explaining.inquiry(request.passage, request.question, request.given))
    if not (request.draw and result.theory):
        return messages.ExplainReply(**dict(result))
    return messages.ExplainReply(
        **dict(result), svg=_svg(result.theory, highlight_of(result)), theory_text=str(result.theory)
    )


def draft(pipeline: Pipeline, request: messages.DraftFrom) -> messages.TheoryReply:
    limits.check_length(request.passage, "passage")
    theory = pipeline.front_ends.call("read_links", request.passage, NO_THEORY, False)
    if not theory.links:
        raise QrkitError("the passage states no link between two properties")
    return messages.TheoryReply(theory_text=str(theory))
