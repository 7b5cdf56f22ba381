"""Explaining a change to a process: a front end reads it into a small theory, and the engine answers from that."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from . import limits
from .engine.intervening import intervene
from .errors import QrkitError, caught
from .events import LONGEST, Events, cleaned, find_events
from .pipeline import Pipeline
from .reading import Process
from .results import Explanation, ProofStep, Step
from .sentences import split_sentences

BATCH = 512
_WORD = {1: "more", -1: "less"}


class Inquiry(NamedTuple):
    steps: tuple[str, ...]
    """As given, so some may be empty."""
    given: str
    events: Events


def inquiry(passage: object, question: object, given: object = None) -> Inquiry:
    """A passage is text, or a list of its steps."""
    listed = passage if isinstance(passage, list | tuple) and all(isinstance(step, str) for step in passage) else None
    limits.check_length(passage if listed is None else " ".join(listed), "passage")
    limits.check_length(question)
    limits.check_length(given or "", "given sentence")
    steps = tuple(map(cleaned, split_sentences(str(passage)) if listed is None else listed))
    if not any(steps):
        raise QrkitError("the passage is empty")
    if (events := find_events(str(question))) is None:
        raise QrkitError(
            f'cannot find two events in the question; word it as "What happens to Y if X?" or '
            f'"Suppose X happens, how will it affect Y?", in up to {LONGEST} characters'
        )
    return Inquiry(steps, cleaned(str(given or "")), events)


def explain(pipeline: Pipeline, asked: Inquiry) -> Explanation:
    [process] = pipeline.front_ends.call("read_process", asked.steps, [asked.events], asked.given)
    return _explanation(pipeline, process)


def explain_many(pipeline: Pipeline, inquiries: Iterable[Inquiry | QrkitError]) -> Iterator[Explanation]:
    """Lazily and in order. Within a batch, each passage is read once."""
    remaining = iter(inquiries)
    while batch := list(islice(remaining, BATCH)):
        read: dict[Inquiry, Process | QrkitError] = {}
        for _, group in groupby(sorted({i for i in batch if isinstance(i, Inquiry)}), lambda i: i[:2]):
            read |= _read(pipeline, list(group))
        for asked in batch:
            process = asked if isinstance(asked, QrkitError) else read[asked]
            yield (
                Explanation(status="error", reason=str(process))
                if isinstance(process, QrkitError)
                else _explanation(pipeline, process)
            )


def _read(pipeline: Pipeline, same: Sequence[Inquiry]) -> dict[Inquiry, Process | QrkitError]:
    """Inquiries about one passage. If they fail together, each is tried alone, so that one spoils no other."""
    steps, given, _ = same[0]
    found = caught(pipeline.front_ends.call, "read_process", steps, [asked.events for asked in same], given)
    if not isinstance(found, QrkitError):
        return dict(zip(same, found, strict=True))
    return {same[0]: found} if len(same) == 1 else {one: _read(pipeline, [one])[one] for one in same}


def _explanation(pipeline: Pipeline, process: Process) -> Explanation:
    [effect] = intervene(pipeline.engine, process.theory, {process.perturbation: 1}, [process.effect], None, None)
    fields: dict[str, object] = {
        "effect": effect.effect,
        "confidence": round(process.confidence, 4),
        "theory": process.theory,
    }
    fields |= {"perturbation": process.perturbation, "outcome": process.effect}
    if not effect.chains:
        linked = {name for link in process.theory.links for name in (link.cause, link.effect)}
        loose = process.effect if process.perturbation in linked else process.perturbation
        proof = [
            ProofStep(
                text=f"No step of the passage is linked to “{loose}”, so no chain joins the two events.",
                source="question",
            )
        ]
        return Explanation.model_validate(
            fields | {"i": -1, "j": -1, "di": "no_effect", "dj": "no_effect", "proof": proof}
        )
    chain, ways = effect.chains[0], [1]
    for step in chain:
        ways.append(ways[-1] * (1 if step.sign == "+" else -1))
    place = {"i": process.steps.index(chain[0].effect), "j": process.steps.index(chain[-1].cause)}
    proof = [
        _proof_step(process, step, before, after) for step, before, after in zip(chain, ways, ways[1:], strict=False)
    ]
    return Explanation.model_validate(fields | place | {"di": _WORD[ways[1]], "dj": _WORD[ways[-2]], "proof": proof})


def _proof_step(process: Process, step: Step, before: int, after: int) -> ProofStep:
    reached = process.theory.by_name[step.effect]
    what = f"“{step.effect}”" if step.effect == process.effect else f"{step.effect}: “{reached.names[0]}”"
    start = f"“{step.cause}”" if step.cause == process.perturbation else f"{_WORD[before].title()} of {step.cause}"
    return ProofStep(
        text=f"{start} means {_WORD[after]} of {what}.",
        source=step.source,
        cause=step.cause,
        effect=step.effect,
        sign=step.sign,
    )
