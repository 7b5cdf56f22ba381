"""The `qrkit` command. Only this package prints."""

import atexit
import gc
import io
import logging
import os
import sys
from importlib import metadata
from typing import Annotated

import typer

from ..errors import QrkitError
from . import author, check, convert, evaluate, loops, parsers, serve, solve, train, whatif
from .output import warn

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command("solve")(solve.solve)
app.command("whatif")(whatif.whatif)
app.command("author-theory")(author.author_theory)
app.command("check")(check.check)
app.command("loops")(loops.loops)
app.command("convert")(convert.convert)
app.command("train")(train.train)
app.command("eval")(evaluate.evaluate)
app.command("parsers")(parsers.parsers)
app.command("serve")(serve.serve)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"qrkit {metadata.version('qrkit')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Answer qualitative questions in English from a small theory, with a proof."""


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.getLogger("qrkit").addHandler(_Warnings())
    atexit.register(gc.freeze)  # collecting all of torch on the way out takes a third of a second
    try:
        app(prog_name="qrkit")
    except QrkitError as error:
        warn(f"error: {error}")
        sys.exit(error.exit_code)
    except BrokenPipeError:  # the reader of the output, such as `head`, has had enough
        os._exit(1)
