"""What a front end implements, and what it returns. A front end only reads; the engine answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Protocol, Self, runtime_checkable

from pydantic import Field, model_validator

from .events import Events
from .forms import Frozen, LogicalForm
from .theory import Theory

Kind = Literal["choice", "which", "how", "yesno"]
Span = tuple[int, int]


class Reading(Frozen):
    """One way to understand a question."""

    form: LogicalForm
    """Given as a `LogicalForm` or as its text."""
    confidence: float = Field(ge=0, le=1)
    kind: Kind = "choice"
    """`choice` lists its options; `which` asks for a world; `how` for a direction; `yesno` claims its first option."""
    options: tuple[str, ...] = ()
    """For a `choice`, the text of each of the form's options."""
    lettered: bool = True
    """For a `choice`, whether the question gives its options letters or numbers."""
    worlds: dict[str, str] = Field(default_factory=dict)
    """The question's phrase for each world."""
    spans: dict[str, tuple[Span, ...]] = Field(default_factory=dict)
    """Where the question mentions each world, as character offsets."""
    unmatched: str | None = None
    """A phrase of the question that seems to name no property of the theory."""

    @model_validator(mode="before")
    @classmethod
    def _read_form(cls, fields: object) -> object:
        from .form_reader import parse_form

        if isinstance(fields, dict) and isinstance(fields.get("form"), str):
            return {**fields, "form": parse_form(fields["form"])}
        return fields

    @model_validator(mode="after")
    def _options_match(self) -> Self:
        if self.options and len(self.options) != len(self.form.options):
            raise ValueError("a reading needs one text for each option of its form")
        return self


class Unread(tuple[Reading, ...]):
    """No readings, with the reason, and the phrase that matches no property if there is one."""

    reason: str
    phrase: str | None

    def __new__(cls, reason: str, phrase: str | None = None) -> Self:
        unread = super().__new__(cls)
        unread.reason, unread.phrase = reason, phrase
        return unread


@runtime_checkable
class Parser(Protocol):
    """A front end. It may also have `min_confidence`, its default threshold, and a `priority` as the default parser."""

    def read(self, questions: Sequence[str], theory: Theory) -> Sequence[Sequence[Reading]]:
        """For each question, its readings, best first. None means that it was not understood."""
        ...


class Intervention(Frozen):
    """One way to understand "what if ...?": the properties pushed up and down, and those asked about."""

    more: tuple[str, ...] = ()
    less: tuple[str, ...] = ()
    on: tuple[str, ...] = ()
    confidence: float = Field(ge=0, le=1)


class InterventionReader(Protocol):
    def read_interventions(self, questions: Sequence[str], theory: Theory) -> Sequence[Intervention | Unread]: ...


class Process(Frozen):
    """A passage and two events as a small theory, in which each event and each step is a property."""

    theory: Theory
    perturbation: str
    effect: str
    steps: tuple[str, ...]
    """The property for each step as given. Its first name in `names` is the step's text."""
    confidence: float = Field(ge=0, le=1)


class ProcessReader(Protocol):
    def read_process(self, steps: Sequence[str], events: Sequence[Events], given: str) -> Sequence[Process]: ...


class ProseReader(Protocol):
    def read_links(self, text: str, known: Theory, insist: bool) -> Theory:
        """The links that `text` states, each with its sentence as its note, named after `known` properties where they fit.

        With `insist` the text was offered as a rule, so a doubtful link is better than none.
        """
        ...


class Training(Frozen):
    """What `qrkit train` was asked to do. Where a number is None, the front end chooses."""

    files: tuple[Path, ...]
    out: Path
    theory: str | None = None
    encoder: str | None = None
    start_from: Path | None = None
    epochs: int | None = None
    learning_rate: float | None = None
    generated: int | None = None
    without: tuple[str, ...] = ()
    seed: int = 0
    device: str = "auto"
    resume: bool = False


class Trainable(Protocol):
    @staticmethod
    def train(job: Training) -> None:
        """Write a model folder to `job.out`, which the front end's `model` argument then takes."""
        ...
