"""A theory: properties, and the signed links between them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, islice
from typing import Protocol

from . import limits
from .errors import QrkitError, unknown
from .forms import Frozen
from .names import quoted
from .statements import Expectation, Link, Property, Relation, Statement, ValueOrder

_RELATIONS: dict[object, Relation] = {
    **{"+": "q+", "-": "q-", "?": "q?", 1: "q+", -1: "q-"},
    **{"q+": "q+", "q-": "q-", "q?": "q?", "i+": "i+", "i-": "i-"},
}


class Graph(Protocol):
    def is_directed(self) -> bool: ...


class Theory(Frozen):
    """Made by `load`, `parse` or `from_links`. `str` prints it as a `.qr` file, with its includes written out."""

    properties: tuple[Property, ...] = ()
    links: tuple[Link, ...] = ()
    orders: tuple[ValueOrder, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    contexts: tuple[str, ...] = ()
    origin: str = ""
    """What was passed to `load`. It takes no part in equality."""

    @classmethod
    def load(cls, source: "str | os.PathLike[str] | Graph", *, transpose: bool = False) -> "Theory":
        """Load a bundled theory by name, a file in any format that qrkit reads, a LOOPY share link or a networkx graph.

        With `transpose`, a matrix's column acts on its row.
        """
        from .loading import load_theory

        return load_theory(source, transpose)

    @classmethod
    def from_networkx(cls, graph: "Graph") -> "Theory":
        """An edge's sign is its `relation`, `sign`, `polarity`, `interaction` or `weight`, whichever it has first."""
        return cls.load(graph)

    @classmethod
    def parse(cls, text: str) -> "Theory":
        """Read the text of a `.qr` file. It may include bundled theories, but no files."""
        from .theory_reader import parse_theory

        return parse_theory(text)

    @classmethod
    def from_links(cls, links: Iterable[Sequence[object]]) -> "Theory":
        """Build a theory from `(cause, effect, sign)`, where a sign is `+`, `-`, `?`, `i+` or `i-`."""
        rows = list(islice(links, limits.LINKS + 1))
        limits.check_link_count(len(rows), "the list")
        return assemble(_link(row, number) for number, row in enumerate(rows, 1))

    @cached_property
    def by_name(self) -> dict[str, Property]:
        return {entry.name: entry for entry in self.properties}

    def check_context(self, context: str | None) -> None:
        if context is not None and context not in self.contexts:
            suffix = "" if self.contexts else "; this theory has no contexts"
            raise QrkitError(unknown("context", context, self.contexts) + suffix)

    def _content(self) -> tuple[object, ...]:
        return self.properties, self.links, self.orders, self.expectations, self.contexts

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Theory) and self._content() == other._content()

    def __hash__(self) -> int:
        return hash(self._content())

    def __repr__(self) -> str:
        return f"<Theory of {len(self.properties)} properties and {len(self.links)} links>"

    def _repr_svg_(self) -> str | None:
        from .drawing import for_a_notebook

        return for_a_notebook(self)

    def __str__(self) -> str:
        mentioned = {name for link in self.links for name in (link.cause, link.effect)}
        used = {link.context for link in self.links} | {expectation.context for expectation in self.expectations}
        sections = [
            [str(entry) for entry in self.properties if entry.has_words() or entry.name not in mentioned],
            [
                *_in_contexts(self.links),
                *(f"context {quoted(name)} {{}}" for name in self.contexts if name not in used),
            ],
            [str(order) for order in self.orders],
            list(_in_contexts(self.expectations)),
        ]
        return "\n".join("".join(f"{line}\n" for line in section) for section in sections if section)


def _in_contexts(statements: Sequence[Link | Expectation]) -> Iterator[str]:
    for context, run in groupby(statements, lambda statement: statement.context):
        if context is None:
            yield from map(str, run)
        else:
            yield from (f"context {quoted(context)} {{", *(f"  {statement}" for statement in run), "}")


def _link(row: Sequence[object], number: int) -> Link:
    match row:
        case [str(cause), str(effect), str() | int() as sign] if (
            cause.strip() and effect.strip() and sign in _RELATIONS
        ):
            limits.check_encoding(cause + effect, f"link {number}")
            return Link(relation=_RELATIONS[sign], cause=cause, effect=effect, source=f"<links>:{number}")
    raise QrkitError(f"link {number} should be (cause, effect, sign) with a sign of +, -, ?, i+ or i-, not {row!r}")


def assemble(statements: Iterable[Statement], contexts: Iterable[str] = (), origin: str = "") -> Theory:
    """Gather statements into a theory, merging repeated properties and adding those that are only mentioned."""
    properties: dict[str, Property] = {}
    links, orders, expectations = [], [], []
    for statement in statements:
        match statement:
            case Link():
                links.append(statement)
            case Property(name=name):
                properties[name] = properties.get(name, statement).merged(statement)
            case ValueOrder():
                orders.append(statement)
            case Expectation():
                expectations.append(statement)
    limits.check_link_count(len(links), origin or "the theory")
    mentions = [(name, link.source) for link in links for name in (link.cause, link.effect)]
    for name, source in mentions + [(order.property, order.source) for order in orders]:
        if name not in properties:
            properties[name] = Property(name=name, source=source)
    _check_orders(orders)
    used = {link.context for link in links} | {expectation.context for expectation in expectations}
    return Theory(
        properties=tuple(properties[name] for name in sorted(properties)),
        links=tuple(links),
        orders=tuple(orders),
        expectations=tuple(expectations),
        contexts=tuple(sorted({*contexts, *(name for name in used if name is not None)})),
        origin=origin,
    )


def _check_orders(orders: list[ValueOrder]) -> None:
    sorter: TopologicalSorter[tuple[str, str]] = TopologicalSorter()
    for order in orders:
        sorter.add((order.property, "low"), (order.property, "high"))
        sorter.add((order.property, order.lower), (order.property, order.higher))
    try:
        sorter.prepare()
    except CycleError as error:
        name, values = error.args[1][0][0], [value for _, value in error.args[1]]
        last = [order for order in orders if order.property == name and {order.higher, order.lower} <= {*values}][-1]
        raise QrkitError(f"{last.source}: the values of {name!r} go round in a cycle: {' > '.join(values)}") from None
