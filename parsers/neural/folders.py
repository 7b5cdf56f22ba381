"""Model folders: `model.json`, which names one safetensors file. Nothing is pickled."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import pydantic
import safetensors.torch
from torch import Tensor, nn

from qrkit import QrkitError, files
from qrkit.forms import Frozen

from .devices import find_device
from .encoder import Encoder, shared_encoder

Model = TypeVar("Model", bound=nn.Module)

FORMAT_VERSION = 2
"""Version 1 has the same files. Its quasp models never saw a property's `lower` phrases, and are not shown them."""
RECORD = "model.json"


class Record(Frozen):
    format_version: int = FORMAT_VERSION
    parser: str
    encoder: str
    weights: str = ""
    sha256: str = ""
    settings: dict[str, Any]
    data: list[dict[str, Any]]
    fitted: dict[str, list[float]] = pydantic.Field(default_factory=dict)
    """Numbers fitted after training, such as a calibration."""
    productions: list[str] = pydantic.Field(default_factory=list)


def save(folder: Path, record: Record, model: nn.Module) -> None:
    """New weights get a new name and the record changes last, so an interruption leaves the old model whole."""
    data = safetensors.torch.save({name: value.half().cpu().contiguous() for name, value in model.state_dict().items()})
    digest = hashlib.sha256(data).hexdigest()
    record = record.model_copy(update={"weights": f"weights-{digest[:8]}.safetensors", "sha256": digest})
    files.write_atomically(folder / record.weights, data)
    files.write_atomically(folder / RECORD, f"{record.model_dump_json(indent=1)}\n".encode())
    for old in folder.glob("weights-????????.safetensors"):
        if old.name != record.weights:
            old.unlink()


def _read(folder: Path, parser: str) -> tuple[Record, dict[str, Tensor]]:
    try:
        fields = json.loads(files.read_text(folder / RECORD))
        if fields["format_version"] > FORMAT_VERSION:
            version = fields["format_version"]
            raise QrkitError(
                f"{folder} has format version {version}, newer than this qrkit's {FORMAT_VERSION}; upgrade qrkit"
            )
        record = Record.model_validate(fields)
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder, f"{RECORD} is not a model's record") from error
    if record.parser != parser:
        raise QrkitError(f"{folder} holds a model for {record.parser}, not for {parser}")
    data = files.read_bytes(folder / Path(record.weights).name)
    if hashlib.sha256(data).hexdigest() != record.sha256:
        raise damaged(folder, f"{record.weights} does not match its checksum")
    return record, safetensors.torch.load(data)


def open_model(
    folder: Path | None, parser: str, build: Callable[[Encoder], Model], device: str
) -> tuple[Model, Record]:
    """The network in a folder, or else the one that ships with the front end."""
    folder = folder or Path(__file__).parent.parent / parser / "weights"
    record, weights = _read(folder, parser)
    model = build(shared_encoder(record.encoder, find_device(device)))
    try:
        model.load_state_dict(weights)
    except RuntimeError as error:
        raise damaged(folder, "its weights do not fit its encoder") from error
    return model.eval(), record


def damaged(folder: Path, problem: str) -> QrkitError:
    return QrkitError(f"the model folder {folder} is damaged: {problem}")


def describe(path: Path) -> dict[str, Any]:
    """A training file, for the record."""
    return {"file": "/".join(path.resolve().parts[-2:]), "sha256": hashlib.sha256(files.read_bytes(path)).hexdigest()}
