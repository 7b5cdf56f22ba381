"""Files of questions, one JSON object a line, as QuaRel and QuaRTz publish them."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pydantic
import webencodings

from . import files, formats
from .errors import QrkitError
from .forms import option_letter
from .given import NO_THEORY
from .pipeline import Query
from .theory import Theory

Model = TypeVar("Model", bound=pydantic.BaseModel)

_LINE_END = re.compile(r"\r?\n|\r(?=[^\n])")


class Row(NamedTuple):
    """One line of a file. When it is no JSON object, `fields` is empty and `problem` says why."""

    place: str
    fields: dict[str, Any]
    problem: str | None = None

    @property
    def id(self) -> Any:
        metadata = self.fields.get("metadata")
        return self.fields.get("id", metadata.get("ques_id") if isinstance(metadata, dict) else None)

    def given(self) -> Any:
        return self.fields.get("given") or self.fields.get("para") or None

    def error(self, message: object) -> QrkitError:
        return QrkitError(f"{self.place}: {message}")

    def validated(self, model: type[Model]) -> Model:
        if self.problem:
            raise self.error(self.problem)
        try:
            return model.model_validate(self.fields)
        except pydantic.ValidationError as error:
            problem = error.errors()[0]
            raise self.error(f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}") from None

    def question(self) -> str:
        """The question as one text, with any separately listed options lettered at its end."""
        if self.problem:
            raise self.error(self.problem)
        match self.fields.get("question"):
            case str(text):
                return text
            case {"stem": str(stem), "choices": list(choices)} if all(
                isinstance(choice, dict) and isinstance(choice.get("text"), str) for choice in choices
            ):
                return " ".join([stem, *(f"({option_letter(n)}) {choice['text']}" for n, choice in enumerate(choices))])
            case {"stem": str(stem), **rest} if "choices" not in rest:
                return stem
        raise self.error('the row needs a "question" (text, or a stem with choices) or an "lf"')


def _lines(path: Path) -> Iterator[str]:
    with files.opened(path) as file:
        # Bytes that are not text become surrogates, which spoil their own row and no other.
        chunks, _ = webencodings.iter_decode(iter(lambda: file.readline(1 << 20), b""), "utf-8", "surrogateescape")
        pending = ""
        for chunk in chunks:
            *complete, pending = _LINE_END.split(pending + chunk)
            yield from complete
        yield pending


def read_rows(path: Path) -> Iterator[Row]:
    """Stream the rows of a file. Blank lines are no rows."""
    for number, line in enumerate(_lines(path), 1):
        if line.strip():
            yield _row(f"{path.name}:{number}", line)


def _row(place: str, line: str) -> Row:
    try:
        fields = json.loads(line, parse_constant=str)
        codecs.encode(json.dumps(fields, ensure_ascii=False))
    except UnicodeError:
        return Row(place, {}, "the line's text encoding is not UTF-8; save the file as UTF-8")
    except (ValueError, RecursionError) as error:
        return Row(place, {}, f"the line is not JSON ({error}); write one JSON object on each line")
    return Row(place, fields) if isinstance(fields, dict) else Row(place, {}, "the line is not a JSON object")


def count_rows(path: Path) -> int | None:
    """For a progress bar. A pipe can be read only once, so it has no count."""
    return sum(1 for line in _lines(path) if line.strip()) if path.is_file() else None


def theory_finder(path: Path, named: Theory | None, given: bool = False) -> Callable[[Row], Theory]:
    """Gives a row's theory: the one named by the caller, or else the row's own, or else `quarel`.

    A given sentence takes the place of `quarel`.
    """

    @lru_cache(maxsize=128)
    def load(source: str) -> Theory:
        if formats.is_share_link(source):
            return Theory.load(source)
        beside = path.parent / source
        with files.reporting("read", beside):
            return Theory.load(beside if beside.suffix or beside.is_file() else source)

    def find(row: Row) -> Theory:
        if named is None and not row.fields.get("theory") and (given or row.given() is not None):
            return NO_THEORY
        source = row.fields.get("theory") or "quarel"
        if named is None and (not isinstance(source, str) or "\0" in source):
            raise row.error('"theory" must be a bundled name or a path')
        return named if named is not None else load(source)

    return find


def query_of(row: Row, find_theory: Callable[[Row], Theory], given: str | None) -> Query | QrkitError:
    try:
        if row.fields.get("lf") is not None and not row.fields.get("question"):
            return Query(find_theory(row), lf=row.fields["lf"], given=row.given() or given)
        return Query(find_theory(row), row.question(), given=row.given() or given)
    except QrkitError as error:
        return error
