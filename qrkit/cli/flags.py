"""The flags that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Json = Annotated[bool, Option("--json", help="Print JSON.")]
TheoryArgument = Annotated[str, Argument(metavar="THEORY", help="A bundled name, a file or a LOOPY share link.")]
TheoryName = Annotated[
    str | None, Option("--theory", metavar="THEORY", help="A bundled name, a file or a LOOPY share link.")
]
Context = Annotated[str | None, Option("--context", help="Use only this context of the theory.")]
ParserName = Annotated[str | None, Option("--parser", help="A name from `qrkit parsers`. Default: the best installed.")]
MinConfidence = Annotated[
    float | None,
    Option("--min-confidence", min=0, max=1, help="Refuse a reading below this. 0 takes the best answerable one."),
]
File = Annotated[Path | None, Option("--file", help="One JSON object a line, or - for standard input.")]
Output = Annotated[Path | None, Option("--output", "--out", help="Write a batch's results to this new file.")]
Resume = Annotated[bool, Option("--resume", help="Go on from where the --output file ends.")]
Transpose = Annotated[bool, Option("--transpose", help="In a matrix, the column acts on the row.")]
Draw = Annotated[Path | None, Option("--draw", help="Light the result up on the map: an .svg, .png or .dot file.")]
Model = Annotated[Path | None, Option("--model", help="A folder from `qrkit train`, instead of the shipped weights.")]


class DeviceName(StrEnum):
    auto = "auto"
    cpu = "cpu"
    cuda = "cuda"
    mps = "mps"


Device = Annotated[DeviceName, Option("--device", help="Where a neural front end runs.")]


def split_words(typed: list[str] | None) -> tuple[str, ...]:
    return tuple(word.strip() for text in typed or [] for word in text.split(",") if word.strip())
