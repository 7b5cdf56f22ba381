"""Logical forms. `str` prints one as `grammars/logical_form.lark` reads it."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Literal

import regex
from pydantic import BaseModel, ConfigDict, Field

from .names import quoted, written

Direction = Literal["higher", "lower"]
OPPOSITE: dict[Direction, Direction] = {"higher": "lower", "lower": "higher"}

_BARE_UNIT = regex.compile(r"[\w%°/^$£€]+(?: [\w%°/^$£€]+)*")


class Frozen(BaseModel):
    # Schemas are built on first use, which keeps a cold start short.
    model_config = ConfigDict(frozen=True, defer_build=True, serialize_by_alias=True, validate_by_name=True)


class Quantity(Frozen):
    magnitude: Decimal
    unit: str = ""

    def __str__(self) -> str:
        if not self.unit:
            return str(self.magnitude)
        return f"{self.magnitude} {self.unit if _BARE_UNIT.fullmatch(self.unit) else quoted(self.unit)}"


class Qrel(Frozen):
    """`property` is higher or lower in `world` than in `other`, or than in every other world."""

    property: str
    direction: Direction
    world: str
    other: str | None = None

    def __str__(self) -> str:
        than = "" if self.other is None else f", {written(self.other)}"
        return f"qrel({written(self.property)}, {self.direction}, {written(self.world)}{than})"


class Qval(Frozen):
    """`property` has a named value or a quantity in `world`."""

    property: str
    value: str | Quantity
    world: str

    def __str__(self) -> str:
        value = self.value
        if isinstance(value, str):
            value = quoted(value) if value[:1].isdigit() else written(value)
        return f"qval({written(self.property)}, {value}, {written(self.world)})"


Atom = Qrel | Qval


class LogicalForm(Frozen):
    """What a question observes, and what each of its options claims."""

    setup: tuple[Atom, ...] = Field(min_length=1)
    options: tuple[tuple[Atom, ...], ...] = Field(min_length=1)

    def atoms(self) -> Iterator[Atom]:
        yield from self.setup
        for option in self.options:
            yield from option

    def worlds(self) -> list[str]:
        """The worlds, in order of first mention."""
        worlds: dict[str, None] = {}
        for atom in self.atoms():
            worlds[atom.world] = None
            if isinstance(atom, Qrel) and atom.other is not None:
                worlds[atom.other] = None
        return list(worlds)

    def renamed(self, worlds: dict[str, str]) -> "LogicalForm":
        """The same form with other names for its worlds."""

        def rename(atom: Atom) -> Atom:
            update = {"world": worlds.get(atom.world, atom.world)}
            if isinstance(atom, Qrel) and atom.other is not None:
                update["other"] = worlds.get(atom.other, atom.other)
            return atom.model_copy(update=update)

        return LogicalForm(
            setup=tuple(map(rename, self.setup)), options=tuple(tuple(map(rename, option)) for option in self.options)
        )

    def __str__(self) -> str:
        return f"{claims_text(self.setup)} -> {' ; '.join(map(claims_text, self.options))}"


def claims_text(atoms: tuple[Atom, ...]) -> str:
    return ", ".join(map(str, atoms))


def option_letter(position: int) -> str:
    """A, B, ... Z, AA, AB, ..."""
    carry, letter = divmod(position, 26)
    return (option_letter(carry - 1) if carry else "") + chr(ord("A") + letter)
