"""The `qrkit` command. Only this package prints."""

import io
import logging
import os
import sys
from importlib import metadata
from typing import Annotated

import typer

from ..errors import QrkitError
from . import author, check, evaluate, parsers, solve, train
from .output import warn

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command("solve")(solve.solve)
app.command("author-theory")(author.author_theory)
app.command("check")(check.check)
app.command("train")(train.train)
app.command("eval")(evaluate.evaluate)
app.command("parsers")(parsers.parsers)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"qrkit {metadata.version('qrkit')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Answer qualitative questions in English from a small theory, with a proof."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.getLogger("qrkit").addHandler(logging.StreamHandler())
    try:
        app(prog_name="qrkit")
    except QrkitError as error:
        warn(f"error: {error}")
        sys.exit(error.exit_code)
    except BrokenPipeError:  # the reader of the output, such as `head`, has had enough
        os._exit(1)
