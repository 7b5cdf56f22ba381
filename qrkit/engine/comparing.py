"""Asking the rule base to judge a logical form."""

import re
from collections import defaultdict
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from .. import limits
from ..errors import QrkitError, unknown
from ..forms import Atom, LogicalForm, Qrel, Quantity, Qval
from ..statements import Link
from ..theory import Theory
from . import units
from .connection import Engine
from .numbering import Numbering

Verdict = Literal["follows", "refuted", "ambiguous", "open", "undecided"]
IMPLICIT_WORLD = ""

_JOINED_QUANTITY = re.compile(r"([0-9]+)([^\W\d]+)")


class Support(NamedTuple):
    """A chain from an observed difference between two worlds. A step is a link, and whether it runs backward."""

    world: str
    other: str
    observed: str
    difference: str
    steps: list[tuple[Link, bool]]


class Finding(NamedTuple):
    """How `property` in `world` compares with `other`; `rules/comparing.pl` lists the outcomes."""

    world: str
    other: str
    property: str
    outcome: str
    support: list[Support]
    forward_only: str


class JudgedAtom(NamedTuple):
    atom: Atom
    verdict: Verdict
    findings: list[Finding]


class JudgedOption(NamedTuple):
    verdict: Verdict
    atoms: list[JudgedAtom]


class Judgement(NamedTuple):
    status: Literal["answered", "ambiguous", "undetermined", "undecided"]
    options: list[JudgedOption]


def compare(engine: Engine, theory: Theory, form: LogicalForm, context: str | None = None) -> Judgement:
    worlds = form.worlds()
    if len(worlds) > limits.WORLDS:
        raise QrkitError(f"the logical form has {len(worlds)} worlds; the limit is {limits.WORLDS}")
    if len(worlds) == 1:
        worlds.append(IMPLICIT_WORLD)
    for atom in form.atoms():
        if atom.property not in theory.by_name:
            raise QrkitError(unknown("property", atom.property, theory.by_name))
        if isinstance(atom, Qrel) and atom.world == atom.other:
            raise QrkitError(f"{atom} compares a world with itself")
    (kind, reply), numbering = engine.ask(theory, lambda numbering: _request(numbering, form, worlds, context))
    if kind == "cycle":
        raise QrkitError(f"the setup contradicts itself: its ordering of {numbering.names[reply]!r} has a cycle")

    def finding(world: int, other: int, name: int, outcome: str, support: list[Any], forward_only: str) -> Finding:
        chains = [
            Support(worlds[a], worlds[b], numbering.names[start], way, [(numbering.link(s), s < 0) for s in steps])
            for a, b, start, way, steps in support
        ]
        return Finding(worlds[world], worlds[other], numbering.names[name], outcome, chains, forward_only)

    def judged(atom: Atom, reply: list[Any]) -> JudgedAtom:
        return JudgedAtom(atom, reply[0], [finding(*found) for found in reply[1]])

    options = zip(form.options, reply[1], strict=True)
    return Judgement(
        reply[0], [JudgedOption(verdict, [*map(judged, atoms, found)]) for atoms, (verdict, found) in options]
    )


def _request(numbering: Numbering, form: LogicalForm, worlds: list[str], context: str | None) -> str:
    values = _values(numbering, [atom for atom in form.atoms() if isinstance(atom, Qval)])

    def term(atom: Atom) -> str:
        name, world = numbering.properties[atom.property], worlds.index(atom.world)
        if isinstance(atom, Qval):
            return f"qval({name},{values[atom.property, atom.value]},{world})"
        return f"qrel({name},{atom.direction},{world},{'all' if atom.other is None else worlds.index(atom.other)})"

    setup, *options = (f"[{','.join(map(term, atoms))}]" for atoms in (form.setup, *form.options))
    contexts = numbering.searched_contexts(context)
    return f"compare({numbering.key},{contexts},{list(range(len(worlds)))},{setup},[{','.join(options)}])"


def _values(numbering: Numbering, atoms: list[Qval]) -> dict[tuple[str, str | Quantity], str]:
    """The Prolog term for each value: named(Id), or amount(Scale, Rank)."""
    terms: dict[tuple[str, str | Quantity], str] = {}
    measured: dict[str, dict[str | Quantity, Quantity]] = defaultdict(dict)
    for atom in atoms:
        value = atom.value
        if str(value) in numbering.values:
            terms[atom.property, value] = f"named({numbering.values[str(value)]})"
        elif isinstance(value, Quantity):
            measured[atom.property][value] = value
        elif joined := _JOINED_QUANTITY.fullmatch(value):  # to the grammar, `5kg` is a name
            measured[atom.property][value] = Quantity(magnitude=Decimal(joined[1]), unit=joined[2])
        else:
            terms.setdefault((atom.property, value), f"named({len(numbering.values) + len(terms) + 1})")
    for name, quantities in measured.items():
        placed = units.positions(name, quantities.values())
        ranked = sorted(set(placed.values()))
        scales = [scale for scale, _ in ranked]
        for value, quantity in quantities.items():
            terms[name, value] = f"amount({scales.index(placed[quantity][0])},{ranked.index(placed[quantity])})"
    return terms
