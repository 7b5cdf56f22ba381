"""Results go to stdout; progress and warnings go to stderr."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from ..results import ProofStep, Step
from ..theory import Theory

Item = TypeVar("Item")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _harmless(text: str) -> str:
    """Escape sequences in a name must not drive the terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def say(*lines: str) -> None:
    print(_harmless("\n".join(lines)))


def warn(message: str) -> None:
    print(_harmless(message), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun if number == 1 else re.sub('y$', 'ie', noun) + 's'}"


def size_of(theory: Theory) -> str:
    return f"{counted(len(theory.properties), 'property')}, {counted(len(theory.links), 'link')}"


def json_line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def say_json(value: object) -> None:
    print(json_line(value))


def proof_lines(heading: str, proof: list[ProofStep]) -> list[str]:
    steps = [
        f"  {number}. {step.text}" + ("" if step.source == "question" else f"  [{step.source}]")
        for number, step in enumerate(proof, 1)
    ]
    return ["", heading, *steps] if steps else []


def chain_text(steps: list[Step]) -> str:
    arrows = (f" -({step.sign}{' over time' if step.over_time else ''})-> {step.effect}" for step in steps)
    return steps[0].cause + "".join(arrows)


def progress(items: Iterable[Item], total: int | None, done: int = 0) -> Iterator[Item]:
    """A bar, once the work has lasted two seconds."""
    from tqdm import tqdm

    yield from tqdm(
        items, total=total, initial=done, delay=2, unit=" rows", mininterval=0.1 if sys.stderr.isatty() else 10
    )
