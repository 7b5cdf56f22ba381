"""What every reader shares: gathering links, and saying what it could not take as it stood."""

import logging
import math
import re
import unicodedata
from collections import Counter
from pathlib import Path

from .. import files, limits
from ..errors import QrkitError
from ..statements import Link, Property, Relation
from ..theory import Theory, assemble

log = logging.getLogger("qrkit")

_MARKS: dict[Relation, str] = {
    "q+": "+ ++ -- q+ s same positive pos plus up increase increases raises activates activation stimulation promotes",
    "q-": "- +- -+ q- o opposite negative neg minus down decrease decreases lowers reduces inhibits inhibition represses",
    "q?": "? q? unknown +/- ±",
    "i+": "i+",
    "i-": "i-",
}
_RELATIONS = {mark: relation for relation, marks in _MARKS.items() for mark in marks.split()}
_PLAIN = str.maketrans("−–—‐‑＋", "-----+")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")


def number(text: str) -> float | None:
    """With a decimal point or comma, and any kind of minus."""
    plain = text.translate(_PLAIN).strip().lower()
    value = float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else math.nan
    return value if math.isfinite(value) else None


def sign_of(text: str) -> tuple[Relation | None, float | None] | None:
    """A mark's relation, which is None for an unmarked link, and its weight. None if the mark means nothing."""
    mark = "".join(text.translate(_PLAIN).casefold().split()).strip("'")
    if number(mark.strip("()")) is None:  # "(+)" is a plus, but "(0.5)" may be an accountant's minus
        mark = mark.strip("()")
    if (value := number(mark)) is not None:
        return None if value == 0 else "q+" if value > 0 else "q-", None if abs(value) in (0, 1) else value
    return (_RELATIONS.get(mark), None) if mark in _RELATIONS or not mark else None


class Builder:
    def __init__(self, path: Path, origin: str, transpose: bool = False) -> None:
        self.path, self.transpose, self._origin = path, transpose, origin
        self._links: list[Link] = []
        self._names: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def text(self, data: bytes) -> str:
        return files.plain_newlines(files.decode(data, self.path))

    def error(self, message: str, row: int | None = None) -> QrkitError:
        return QrkitError(f"{self.path.name}{'' if row is None else f':{row}'}: {message}")

    def warn(self, message: str) -> None:
        log.warning("%s: %s", self.path.name, message)

    def count(self, what: str) -> None:
        """One more of something that the final warning will number."""
        self._counts[what] += 1

    def add_property(self, name: str, place: int) -> None:
        limits.check_encoding(name, f"name at {self.path.name}:{place}")
        if not name.strip():
            raise self.error(f"{name!r} cannot be a name", place)
        self._names.setdefault(name, f"{self.path.name}:{place}")

    def add_link(
        self,
        cause: str,
        effect: str,
        relation: Relation | None,
        place: int,
        weight: float | None = None,
        note: str | None = None,
        context: str | None = None,
    ) -> None:
        """With no `relation` the link is unmarked."""
        if relation is None:
            self.count("unmarked link(s) read as q?, of unknown sign")
        for name in (cause, effect):
            if name not in self._names:
                self.add_property(name, place)
        source = f"{self.path.name}:{place}"
        self._links.append(
            Link(
                relation=relation or "q?",
                cause=cause,
                effect=effect,
                weight=weight,
                note=note,
                context=context,
                source=source,
            )
        )
        limits.check_link_count(len(self._links), self.path.name)

    def theory(self) -> Theory:
        if not self._names:
            raise self.error("no links were found")
        for what, count in self._counts.items():
            self.warn(f"{count} {what}")
        plain = {
            name: " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".") for name in self._names
        }
        folded = Counter(plain.values())
        if twins := sorted(name for name in self._names if folded[plain[name]] > 1):
            self.warn(
                f"these names are written almost alike, but are different properties: {', '.join(map(repr, twins[:6]))}"
            )
        properties = [Property(name=name, source=source) for name, source in self._names.items()]
        return assemble([*properties, *self._links], origin=self._origin)
