"""What qrkit returns. The fields are those of the JSON output."""

from typing import Any, Literal

from pydantic import Field

from .forms import Frozen
from .statements import Link
from .theory import Theory

Status = Literal["answered", "ambiguous", "undetermined", "undecided", "not_understood", "error"]


Verdict = Literal["more", "less", "ambiguous", "unknown", "no_effect", "undecided"]


class _Drawn(Frozen):
    def _repr_svg_(self: Any) -> str | None:
        from .drawing import for_a_notebook

        return for_a_notebook(self)


class ProofStep(Frozen):
    text: str
    source: str
    """A link's `file:line`, or `question`."""
    cause: str | None = None
    effect: str | None = None
    sign: str | None = None


class OptionVerdict(Frozen):
    label: str
    verdict: Literal["follows", "refuted", "ambiguous", "open"]
    text: str


class Answer(_Drawn):
    status: Status
    choice: str | None = None
    answer: str | None = None
    sentence: str | None = None
    """What follows, as an English sentence."""
    reason: str | None = None
    confidence: float | None = None
    parser: str | None = None
    lf: str | None = None
    worlds: dict[str, str] = Field(default_factory=dict)
    spans: dict[str, list[tuple[int, int]]] = Field(default_factory=dict)
    property: str | None = None
    options: list[OptionVerdict] = Field(default_factory=list)
    proof: list[ProofStep] = Field(default_factory=list)


class Step(Frozen):
    """One link of a chain."""

    cause: str = Field(alias="from")
    effect: str = Field(alias="to")
    sign: str
    source: str
    over_time: bool
    """The link is `i+` or `i-`, so it holds over time, from equal starting levels."""

    @classmethod
    def of(cls, link: Link) -> "Step":
        fields = {"from": link.cause, "to": link.effect, "sign": link.sign, "source": link.source}
        return cls.model_validate({**fields, "over_time": link.relation[0] == "i"})

    def __getattr__(self, name: str) -> str:
        """The JSON's own names, `to` and `from` (which Python spells `from_`), work as attributes too."""
        if name in ("from", "from_", "to"):
            return self.effect if name == "to" else self.cause
        raise AttributeError(name)


class Effect(Frozen):
    property: str
    effect: Verdict
    nearest: Verdict
    chains: list[list[Step]]


class LongRunEffect(Frozen):
    property: str
    effect: Literal["more", "less", "ambiguous", "no_effect"]
    agreement: float


class Pushes(Frozen):
    more: list[str]
    less: list[str]
    on: list[str]


class _Intervened(_Drawn):
    status: Status = "answered"
    reason: str | None = None
    reading: Pushes | None = None
    confidence: float | None = None
    parser: str | None = None


class WhatIf(_Intervened):
    effects: list[Effect] = Field(default_factory=list)


class LongRun(_Intervened):
    effects: list[LongRunEffect] = Field(default_factory=list)
    stable_models: int = 0
    notes: list[str] = Field(default_factory=list)


class Explanation(_Drawn):
    status: Status = "answered"
    reason: str | None = None
    effect: Verdict | None = None
    i: int | None = None
    j: int | None = None
    di: Verdict | None = None
    dj: Verdict | None = None
    confidence: float | None = None
    perturbation: str | None = None
    outcome: str | None = None
    proof: list[ProofStep] = Field(default_factory=list)
    theory: Theory | None = Field(default=None, exclude=True, repr=False)
    """The small theory that the passage was read into. It is no part of the JSON."""


Result = Answer | WhatIf | LongRun | Explanation
