"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Json = Annotated[bool, Option("--json", help="Print JSON.")]
TheoryArgument = Annotated[str, Argument(metavar="THEORY", help="A bundled name or a file.")]
TheoryName = Annotated[str | None, Option("--theory", metavar="THEORY", help="A bundled name or a file.")]
Context = Annotated[str | None, Option("--context", help="Use only this context of the theory.")]
ParserName = Annotated[str | None, Option("--parser", help="A name from `qrkit parsers`. Default: the best installed.")]
MinConfidence = Annotated[
    float | None,
    Option("--min-confidence", min=0, max=1, help="Refuse a reading below this. 0 takes the best answerable one."),
]
File = Annotated[Path | None, Option("--file", help="One JSON object a line, or - for standard input.")]
