"""`qrkit convert`."""

from pathlib import Path
from typing import Annotated

import typer

from .. import files, formats
from ..theory import Theory
from . import flags
from .output import say, say_json, size_of


def convert(
    theory: flags.TheoryArgument,
    out: Annotated[
        Path, typer.Argument(help="Ends in .qr, .csv, .tsv, .sif, .loopy, .graphml, .dot, .mmd, .svg or .png.")
    ],
    transpose: flags.Transpose = False,
    as_json: flags.Json = False,
) -> None:
    """Write a theory in another format, or draw it."""
    write = formats.writer(out)
    loaded = Theory.load(theory, transpose=transpose)
    files.write_atomically(out, write(loaded))
    if as_json:
        say_json({"file": str(out), "properties": len(loaded.properties), "links": len(loaded.links)})
    else:
        say(f"Wrote {out}, from {size_of(loaded)}.")
