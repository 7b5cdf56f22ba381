"""`qrkit train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .. import registry, rows
from ..errors import MissingDependency, QrkitError
from ..reading import Training
from . import flags
from .output import say, say_json


def train(
    out: Annotated[Path, Option("--out", "--output", help="The model folder to write.")],
    labelled: Annotated[
        list[Path] | None, Argument(metavar="FILE...", help="Labelled rows, one JSON object a line.")
    ] = None,
    file: Annotated[list[Path] | None, Option("--file", help="The same as FILE.")] = None,
    parser: Annotated[str | None, Option(help="quasp, prose or quartet. Default: by the first row.")] = None,
    theory: flags.TheoryName = None,
    encoder: Annotated[str | None, Option(help="A DeBERTa-v3 encoder: a Hugging Face name or a folder.")] = None,
    start_from: Annotated[Path | None, Option(help="Go on from a model folder, or from `shipped`.")] = None,
    epochs: Annotated[int | None, Option(min=1, help="Passes over the rows.")] = None,
    learning_rate: Annotated[float | None, Option(min=0, help="The peak learning rate.")] = None,
    generated: Annotated[int | None, Option(min=0, help="Questions to generate for each epoch.")] = None,
    without: Annotated[list[str] | None, Option(help="Leave out every row about this property.")] = None,
    seed: Annotated[int, Option(min=0, max=2**32, help="Seeds the weights and the order of the rows.")] = 0,
    resume: Annotated[bool, Option("--resume", help="Go on from the checkpoint of the same command.")] = False,
    device: flags.Device = flags.DeviceName.auto,
    as_json: flags.Json = False,
) -> None:
    """Train a neural front end. Use the result with --model."""
    if not (paths := (*(labelled or []), *(file or []))):
        raise QrkitError("give at least one file of labelled rows")
    if parser is None:
        fields = next((row.fields for row in rows.read_rows(paths[0])), {})
        parser = "quartet" if "Y_affects_outcome" in fields else "prose" if "sentences" in fields else "quasp"
    if not hasattr(cls := registry.parser_class(parser), "train"):
        raise QrkitError(f"the parser {parser!r} cannot be trained")
    if reason := registry.missing(parser):
        raise MissingDependency(reason)
    if encoder and start_from:
        raise QrkitError("a model keeps its encoder, so give only one of --encoder and --start-from")
    job = Training(
        files=paths,
        out=out,
        theory=theory,
        encoder=encoder,
        start_from=start_from,
        epochs=epochs,
        learning_rate=learning_rate,
        generated=generated,
        without=tuple(without or ()),
        seed=seed,
        device=device.value,
        resume=resume,
    )
    cls.train(job)
    if as_json:
        say_json({"parser": parser, "model": str(out)})
    else:
        say(f"Wrote {out}. Use it with --model {out}")
