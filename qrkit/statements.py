"""The statements of a theory. `str` prints one as `grammars/theory.lark` reads it."""

from typing import Literal

from pydantic import FiniteFloat

from .forms import Frozen, LogicalForm
from .names import quoted, written

Relation = Literal["q+", "q-", "q?", "i+", "i-"]
WORD_KINDS = ("names", "higher", "lower")


class Statement(Frozen):
    source: str = ""
    """Where it was written, as `file:line`. It takes no part in equality."""

    def _content(self) -> tuple[object, ...]:
        return tuple(value for field, value in self.__dict__.items() if field != "source")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._content() == other._content()

    def __hash__(self) -> int:
        return hash(self._content())


class Property(Statement):
    """A property, with the words that people use for it, for more of it and for less."""

    name: str
    names: tuple[str, ...] = ()
    higher: tuple[str, ...] = ()
    lower: tuple[str, ...] = ()

    def merged(self, other: "Property") -> "Property":
        lists = {kind: tuple(dict.fromkeys(getattr(self, kind) + getattr(other, kind))) for kind in WORD_KINDS}
        return self.model_copy(update=lists)

    def has_words(self) -> bool:
        return bool(self.names or self.higher or self.lower)

    def __str__(self) -> str:
        lists = [
            f"  {kind}: {', '.join(map(quoted, words))}\n" for kind in WORD_KINDS if (words := getattr(self, kind))
        ]
        return f"property {written(self.name)} {{" + ("\n" + "".join(lists) if lists else "") + "}"


class Link(Statement):
    """`cause` acts on `effect`."""

    relation: Relation
    cause: str
    effect: str
    note: str | None = None
    weight: FiniteFloat | None = None
    context: str | None = None

    @property
    def sign(self) -> str:
        return self.relation[1]

    def head(self) -> str:
        return f"{self.relation}({written(self.cause)}, {written(self.effect)})"

    def __str__(self) -> str:
        note = "" if self.note is None else f" {quoted(self.note)}"
        return self.head() + note + ("" if self.weight is None else f" [weight: {self.weight!r}]")


class ValueOrder(Statement):
    """The value `higher` of `property` is above its value `lower`."""

    higher: str
    lower: str
    property: str

    def __str__(self) -> str:
        return f"higher-than({written(self.higher)}, {written(self.lower)}, {written(self.property)})"


class Expectation(Statement):
    """The first option of `form` should be its answer."""

    form: LogicalForm
    context: str | None = None

    def __str__(self) -> str:
        return f"expect {self.form}"
