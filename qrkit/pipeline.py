"""Question to reading to judgement to answer, for any number of theories."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from . import answers, limits
from .engine.comparing import compare
from .engine.connection import TIME_LIMIT, Engine
from .errors import QrkitError, caught
from .form_reader import parse_form
from .front_ends import FrontEnds
from .given import with_given
from .reading import Parser, Reading
from .results import Answer
from .theory import Theory

BATCH = 128
DEFAULT_MIN_CONFIDENCE = 0.5


class Query(NamedTuple):
    """A question in English or a logical form, and the theory to answer it from."""

    theory: Theory
    question: str | None = None
    lf: str | None = None
    given: str | None = None


def threshold_of(parser: object, min_confidence: float | None) -> float:
    if min_confidence is None:
        return getattr(parser, "min_confidence", DEFAULT_MIN_CONFIDENCE)
    if not 0 <= min_confidence <= 1:
        raise QrkitError(f"the minimum confidence must be from 0 to 1, not {min_confidence}")
    return min_confidence


class Pipeline:
    def __init__(
        self,
        parser: str | Parser | None = None,
        model: Path | None = None,
        device: str = "auto",
        time_limit: float = TIME_LIMIT,
    ) -> None:
        self.engine = Engine(time_limit)
        self.front_ends = FrontEnds(parser, model, device)

    def close(self) -> None:
        self.engine.close()

    def solve_lf(self, theory: Theory, text: str, context: str | None = None) -> Answer:
        form = parse_form(text, theory.by_name)
        return answers.answer_form(form, compare(self.engine, theory, form, context), theory)

    def solve(self, query: Query, context: str | None = None, min_confidence: float | None = None) -> Answer:
        return self.solve_with_theory(query, context, min_confidence)[0]

    def solve_with_theory(
        self, query: Query, context: str | None = None, min_confidence: float | None = None
    ) -> tuple[Answer, Theory]:
        """The answer, and the theory that it came from, which has the links of any given sentence."""
        threshold_of(None, min_confidence)
        prepared = self._prepared(query, context, {})
        [result] = self._answers([prepared], context, min_confidence)
        if isinstance(result, QrkitError):
            raise result
        return result, (prepared if isinstance(prepared, Query) else query).theory

    def solve_many(
        self, queries: Iterable[Query | QrkitError], context: str | None = None, min_confidence: float | None = None
    ) -> Iterator[Answer]:
        """Lazily and in order. A query that is an error, or that causes one, gives the status `error`."""
        threshold_of(None, min_confidence)
        remaining = iter(queries)
        while batch := list(islice(remaining, BATCH)):
            theories: dict[tuple[int, str], Theory | None] = {}
            checked = [q if isinstance(q, QrkitError) else caught(self._prepared, q, context, theories) for q in batch]
            for result in self._answers(checked, context, min_confidence):
                yield Answer(status="error", reason=str(result)) if isinstance(result, QrkitError) else result

    def _answers(
        self, checked: Sequence[Query | Answer | QrkitError], context: str | None, min_confidence: float | None
    ) -> Iterator[Answer | QrkitError]:
        readings = self._read({n: q for n, q in enumerate(checked) if isinstance(q, Query) and q.lf is None})
        for position, query in enumerate(checked):
            if not isinstance(query, Query):
                yield query
            elif query.lf is not None:
                yield caught(self.solve_lf, query.theory, query.lf, context)
            else:
                yield caught(self._judge, readings[position], query.theory, context, min_confidence)

    def _prepared(
        self, query: Query, context: str | None, theories: dict[tuple[int, str], Theory | None]
    ) -> Query | Answer:
        """Checked, and with its given sentence read. `theories` spares reading one sentence twice."""
        limits.check_length(query.question if query.lf is None else query.lf)
        query.theory.check_context(context)
        if query.given is None:
            return query
        limits.check_length(query.given, "given sentence")
        if (key := (id(query.theory), query.given)) not in theories:
            theories[key] = with_given(self.front_ends, query.theory, query.given)
        if (theory := theories[key]) is None:
            return Answer(status="not_understood", reason="the given sentence states no link between two properties")
        return query._replace(theory=theory)

    def _read(self, queries: dict[int, Query]) -> dict[int, Sequence[Reading]]:
        readings: dict[int, Sequence[Reading]] = {}
        by_theory = sorted(queries, key=lambda position: id(queries[position].theory))
        for _, group in groupby(by_theory, lambda position: id(queries[position].theory)):
            positions = list(group)
            questions = [queries[position].question for position in positions]
            found = self.front_ends.call("read", questions, queries[positions[0]].theory)
            readings.update(zip(positions, found, strict=True))
        return readings

    def _judge(
        self, readings: Sequence[Reading], theory: Theory, context: str | None, min_confidence: float | None
    ) -> Answer:
        name, parser = self.front_ends.get("read")
        if not readings:
            return Answer(status="not_understood", reason=answers.why_unread(readings, theory), parser=name)
        threshold = threshold_of(parser, min_confidence)
        if readings[0].confidence < threshold:
            return answers.unsure(readings, theory, name, threshold)
        for reading in readings if min_confidence == 0 else ():
            judgement = caught(compare, self.engine, theory, reading.form, context)
            if not isinstance(judgement, QrkitError) and judgement.status == "answered":
                return answers.answer_reading(reading, judgement, theory, name)
        return answers.answer_reading(
            readings[0], compare(self.engine, theory, readings[0].form, context), theory, name
        )
