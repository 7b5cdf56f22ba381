"""The text of `.qr` files to a theory, with includes followed."""

import math
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import resources
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, v_args

from . import files, formats, limits, syntax
from .errors import QrkitError, unknown
from .form_reader import FormBuilder
from .forms import LogicalForm
from .statements import WORD_KINDS, Expectation, Link, Property, Statement, ValueOrder
from .theory import Theory, assemble

_MINUS = str.maketrans("−–", "--")
_LINK_OR_SKIPPED = re.compile(r'"(?:[^"\\\n]|\\.)*"|#.*|([qi][-+?−–]\s*\()')


class Clause(NamedTuple):
    """A statement before it has a file. Its `token` gives its place."""

    kind: str
    token: Token
    fields: dict[str, Any]


@v_args(inline=True)
class _ClauseBuilder(FormBuilder):
    """One method for each rule of `theory.lark`."""

    def start(self, *parts: Clause | list[Clause]) -> list[Clause]:
        return [clause for part in parts for clause in (part if isinstance(part, list) else [part])]

    def declaration(self, keyword: Token, name: str, *lists: tuple[str, tuple[str, ...]]) -> Clause:
        words = {kind: [word for listed, words in lists if listed == kind for word in words] for kind in WORD_KINDS}
        return Clause("property", keyword, {"name": name, **words})

    def word_list(self, kind: Token, *words: str) -> tuple[str, tuple[str, ...]]:
        return str(kind), words

    def link(self, relation: Token, cause: str, effect: str, *extras: tuple[str, object]) -> Clause:
        return Clause("link", relation, dict(extras, relation=relation.translate(_MINUS), cause=cause, effect=effect))

    def note(self, text: Token) -> tuple[str, str]:
        return "note", syntax.unquote(text)

    def weight(self, number: Token) -> tuple[str, float]:
        if not math.isfinite(weight := float(number.translate(_MINUS))):
            raise syntax.Misplaced("this weight is too large", number)
        return "weight", weight

    def higher_than(self, keyword: Token, higher: str, lower: str, name: str) -> Clause:
        return Clause("order", keyword, {"higher": higher, "lower": lower, "property": name})

    def context(self, keyword: Token, name: str, *clauses: Clause) -> list[Clause]:
        for clause in clauses:
            clause.fields["context"] = name
        return [Clause("context", keyword, {"name": name}), *clauses]

    def include(self, keyword: Token, name: str) -> Clause:
        return Clause("include", keyword, {"name": name})

    def expect(self, keyword: Token, form: LogicalForm) -> Clause:
        return Clause("expect", keyword, {"form": form})


_MODELS: dict[str, type[Statement]] = {"property": Property, "link": Link, "order": ValueOrder, "expect": Expectation}


@cache
def _grammar() -> Lark:
    return syntax.load_grammar("theory", _ClauseBuilder())


@cache
def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(str(resources.files("qrkit.theories"))).glob("*.qr"))}


def parse_clauses(text: str, file: str) -> list[Clause]:
    if text.count("(") > limits.LINKS:  # counting is far quicker than parsing
        heads = (match for match in _LINK_OR_SKIPPED.finditer(text) if match.lastindex)
        limits.check_link_count(sum(1 for _ in islice(heads, limits.LINKS + 1)), file)
    limits.check_encoding(text, "theory")
    clauses: list[Clause] = syntax.parse(_grammar(), text, file)
    return clauses


@dataclass
class _Loader:
    contexts: list[str] = field(default_factory=list)
    finished: set[Path] = field(default_factory=set)

    def statements(self, text: str, file: str, path: Path | None, within: tuple[Path, ...]) -> Iterator[Statement]:
        """`within` holds the files being read, outermost first. Without a `path`, no file can be included."""
        text = files.plain_newlines(text.removeprefix("\ufeff"))
        for kind, token, fields in parse_clauses(text, file):
            if kind == "context":
                self.contexts.append(fields["name"])
            elif kind != "include":
                yield _MODELS[kind](**fields, source=f"{file}:{token.line}")
            else:
                try:
                    target = _included(fields["name"], path, within)
                except QrkitError as error:
                    raise syntax.error_at(str(error), text, token.start_pos or 0, file) from None
                if target not in self.finished:
                    yield from self._of_file(target, (*within, target))
                    self.finished.add(target)

    def _of_file(self, path: Path, within: tuple[Path, ...]) -> Iterator[Statement]:
        data = files.read_bytes(path)
        if converted := formats.read(data, path, "", transpose=False):
            yield from (*converted.properties, *converted.links)
        else:
            yield from self.statements(files.decode(data, path), path.name, path, within)


def _included(name: str, including: Path | None, within: tuple[Path, ...]) -> Path:
    beside = including.parent / name.replace("\\", "/") if including else None
    if beside and os.path.isfile(beside):
        target = beside.resolve()
    elif name.removesuffix(".qr") in bundled():
        target = bundled()[name.removesuffix(".qr")]
    elif beside:
        raise QrkitError(f"there is no file {beside}, and " + unknown("bundled theory", name, bundled()))
    else:
        raise QrkitError("only bundled theories can be included here: " + unknown("theory", name, bundled()))
    if target in within:
        cycle = " -> ".join(path.name for path in (*within[within.index(target) :], target))
        raise QrkitError(f"the includes go round in a cycle: {cycle}")
    if len(within) > limits.INCLUDE_DEPTH:
        raise QrkitError(f"includes are nested more than {limits.INCLUDE_DEPTH} deep, which is the limit")
    return target


def parse_theory(text: str, path: Path | None = None, origin: str = "") -> Theory:
    """Read `text`. With a `path`, it stands for that file and may include its neighbours."""
    loader = _Loader()
    within = (path.resolve(),) if path else ()
    statements = list(loader.statements(text, path.name if path else "<theory>", path, within))
    return assemble(statements, loader.contexts, origin)
