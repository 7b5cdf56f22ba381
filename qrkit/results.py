"""What qrkit returns. The fields are those of the JSON output."""

from typing import Literal

from pydantic import Field

from .forms import Frozen

Status = Literal["answered", "ambiguous", "undetermined", "undecided", "not_understood", "error"]


class ProofStep(Frozen):
    text: str
    source: str
    """A link's `file:line`, or `question`."""
    cause: str | None = None
    effect: str | None = None


class OptionVerdict(Frozen):
    label: str
    verdict: Literal["follows", "refuted", "ambiguous", "open"]
    text: str


class Answer(Frozen):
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
