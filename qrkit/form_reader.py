"""Text to logical form."""

from collections.abc import Collection
from decimal import Decimal
from functools import cache
from typing import Any

import regex
from lark import Lark, Token, Transformer, v_args

from . import limits, syntax
from .errors import unknown
from .forms import Atom, Direction, LogicalForm, Qrel, Quantity, Qval
from .names import quoted

Claims = tuple[Atom, ...]


@v_args(inline=True)
class FormBuilder(Transformer[Token, Any]):
    """One method for each rule of `logical_form.lark`."""

    def form(self, setup: Claims, options: tuple[Claims, ...]) -> LogicalForm:
        return LogicalForm(setup=setup, options=options)

    def claims(self, first: Any, rest: tuple[Any, ...] = ()) -> tuple[Any, ...]:
        return (first, *rest)

    options = claims

    def qrel(self, name: str, direction: Direction, world: str, other: str | None = None) -> Qrel:
        return Qrel(property=name, direction=direction, world=world, other=other)

    def qval(self, name: str, value: str | Quantity, world: str) -> Qval:
        return Qval(property=name, value=value, world=world)

    def direction(self, word: Token) -> str:
        return str(word)

    def quantity(self, number: Token, unit: Token | None = None) -> Quantity:
        return Quantity(magnitude=Decimal(number.replace("−", "-")), unit=syntax.unquote(unit) if unit else "")

    def name(self, token: Token) -> str:
        if not (name := syntax.unquote(token)).strip():
            raise syntax.Misplaced("a name cannot be empty", token)
        return name

    def infer(self, setup: Claims, *options: Claims) -> LogicalForm:
        return LogicalForm(setup=setup, options=options)

    def group(self, *atoms: Atom) -> Claims:
        return atoms

    def triple(self, name: str, word: str, world: str) -> Atom:
        if word == "higher" or word == "lower":
            return Qrel(property=name, direction="higher" if word == "higher" else "lower", world=world)
        return Qval(property=name, value=word, world=world)


@cache
def _grammar() -> Lark:
    return syntax.load_grammar("logical_form", FormBuilder())


def parse_form(text: str, properties: Collection[str] | None = None) -> LogicalForm:
    """Read a logical form and, given a theory's `properties`, check that it names no other."""
    limits.check_length(text, "logical form")
    form: LogicalForm = syntax.parse(_grammar(), text, "<lf>")
    for atom in form.atoms():
        if properties is not None and atom.property not in properties:
            place = regex.search(r"(?<=\(\s*)\L<name>(?!\w)", text, name=[atom.property, quoted(atom.property)])
            message = unknown("property", atom.property, properties)
            raise syntax.error_at(message, text, place.start() if place else 0, "<lf>")
    return form
