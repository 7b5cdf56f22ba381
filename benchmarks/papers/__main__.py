"""python -m benchmarks.papers"""

import json
import resource
import shlex
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Annotated

import torch
import typer
from qrkit.parsers.neural.devices import find_device

from qrkit import QrkitError
from qrkit.cli.flags import Device, DeviceName, Json
from qrkit.errors import unknown

from ..measure import DATA
from .setup import QUESTIONS, Setup

# Each system's module and function, and the accuracy that its paper gives on the test split.
SYSTEMS: dict[str, tuple[str, float | None]] = {
    "random": ("corpus_baselines.guess", None),
    "ir": ("corpus_baselines.retrieval", None),
    "pmi": ("corpus_baselines.mutual_information", None),
    "bilstm": ("bilstm.run", None),
    "quasp-2019": ("seq2seq.run", 56.1),
    "quasp-plus": ("quasp_plus.run", 68.7),
    "quasp-zero": ("quasp_zero.run", 59.5),
    "ccg": ("ours.ccg", None),
    "quasp": ("ours.quasp", None),
    "majority": ("wiqa.majority", 41.8),
    "qe-only": ("quartet_2020.effect_only", 44.82),
    "tagging": ("tagging.run", 58.34),
    "bert-no-expl": ("classifiers.plain", 75.19),
    "bert-w-expl": ("quartet_2020.answer_loss_only", 75.06),
    "data-aug": ("classifiers.augmented", 78.5),
    "quartet-2020": ("quartet_2020.run", 82.07),
    "quartet": ("ours.quartet", None),
}


def main(
    system: Annotated[list[str] | None, typer.Option(help="May be repeated. Default: all.")] = None,
    data: Annotated[Path, typer.Option(help="The datasets' folder.")] = DATA,
    seed: int = 0,
    device: Device = DeviceName.auto,
    encoder: Annotated[str | None, typer.Option(help="A smaller model to stand in for BERT and RoBERTa.")] = None,
    questions: Annotated[int, typer.Option(min=8, help="To train each of QUARTET's systems on.")] = QUESTIONS,
    smoke: Annotated[
        bool, typer.Option("--smoke", help="A small slice and small encoders; its figures mean nothing.")
    ] = False,
    record: Annotated[Path, typer.Option(help="Each full result is added to this file as it ends.")] = Path(
        "build/papers.jsonl"
    ),
    as_json: Json = False,
) -> None:
    """Train the papers' systems, and score them and qrkit's on the dev splits."""
    names = [name for names in system or ["all"] for name in (SYSTEMS if names == "all" else names.split(","))]
    for name in names:
        if name not in SYSTEMS:
            raise QrkitError(f"{unknown('system', name, SYSTEMS)}\nThe systems are {', '.join(SYSTEMS)}")
    torch.set_flush_denormal(True)  # an LSTM's tiny gradients are otherwise very slow
    with _prepared(data) as folder:
        for name in names:
            (module, function), published = SYSTEMS[name][0].split("."), SYSTEMS[name][1]
            torch.manual_seed(seed)
            started = time.perf_counter()
            figures = getattr(import_module(f"{__package__}.{module}"), function)(
                Setup(folder, seed, find_device(device.value), smoke, encoder, questions)
            )
            minutes = round((time.perf_counter() - started) / 60, 1)
            result = {
                "system": name,
                **figures,
                "published": published,
                "minutes": minutes,
                "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
                "seed": seed,
                "smoke": smoke,
                "command": shlex.join(["python", "-m", __package__, *sys.argv[1:]]),
            }
            if not smoke:
                record.parent.mkdir(parents=True, exist_ok=True)
                with record.open("a") as file:
                    print(json.dumps(result), file=file)
            print(
                json.dumps(result) if as_json else f"{name:<14}{figures['accuracy']:6.1f}  {figures['interval']}",
                flush=True,
            )


@contextmanager
def _prepared(data: Path) -> Iterator[Path]:
    """A folder of the published files gets our labels joined to it first."""
    if (data / "domains").is_dir() or not any(data.rglob("*.jsonl")):
        yield data
        return
    from ..assemble_data import assemble

    with tempfile.TemporaryDirectory() as folder:
        assemble(data, Path(folder))
        yield Path(folder)


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.command()(main)
    try:
        app()
    except QrkitError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
