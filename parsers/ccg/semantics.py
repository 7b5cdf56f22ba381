"""The lambda terms that the lexicon names. A term gives None where its argument makes no sense."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

ASKED = "?"
"""The world that a question word or a blank stands for."""


class Sense(NamedTuple):
    property: str
    sign: int


class Grade(NamedTuple):
    """More or less of a property. With a `world`, it is a claim."""

    senses: tuple[Sense, ...]
    degree: Literal["plain", "comparative", "equal"] = "plain"
    world: str | None = None
    than: str | None = None

    def flipped(self) -> "Grade":
        return self._replace(senses=tuple(Sense(name, -sign) for name, sign in self.senses))


def _compared(grade: Grade) -> Grade:
    return grade._replace(degree="comparative")


def _than(other: str, grade: Grade) -> Grade | None:
    return None if grade.than or grade.world == other else grade._replace(than=other)


def predicate(grade: Grade) -> Callable[[str], Grade | None]:
    return lambda world: None if grade.than == world else grade._replace(world=world)


TERMS: dict[str, Callable[[Any], Any]] = {
    "more": lambda grade: _compared(grade) if grade.degree == "plain" else None,
    "less": lambda grade: _compared(grade.flipped()) if grade.degree == "plain" else None,
    "much": lambda grade: grade if grade.degree == "plain" else None,
    "little": lambda grade: grade.flipped() if grade.degree == "plain" else None,
    "not": lambda grade: _compared(grade.flipped()) if grade.degree == "equal" else grade.flipped(),
    "same": lambda grade: grade._replace(degree="equal") if grade.degree == "plain" else None,
    "multiple": lambda grade: _compared(grade) if grade.degree != "comparative" else None,
    "fraction": lambda grade: _compared(grade.flipped()) if grade.degree != "comparative" else None,
    "than": lambda other: lambda grade: _than(other, grade),
    "as": lambda other: lambda grade: _than(other, grade) if grade.degree != "plain" else None,
}
