"""The training loop of every neural reader: seeded, with checkpoints that resume exactly."""

import hashlib
import random
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import safetensors.torch
import torch
from torch import Tensor, nn
from tqdm import tqdm

from qrkit import QrkitError, files
from qrkit.reading import Training

from . import DEFAULT_ENCODER, folders
from .devices import find_device
from .encoder import Encoder, shared_encoder

CHECKPOINT = "checkpoint.safetensors"
CHECKPOINT_SECONDS = 60.0
WARM_UP_STEPS = 50
# Adam moves every weight alike, so maps with few inputs need a higher rate than those from the encoder's states.
NARROW_RATE = 3.0
_WIDE = ("adapter.up", "adapter.down", "of_", "summary")

Item = TypeVar("Item")
Model = TypeVar("Model", bound=nn.Module)


def shuffled_batches(
    items: Sequence[Item], length: Callable[[Item], int], size: int, rng: random.Random
) -> list[list[Item]]:
    """Batches of similar length, in a random order."""
    ordered = sorted(items, key=lambda item: length(item) + rng.uniform(0, 8))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    rng.shuffle(batches)
    return batches


def binary_loss(logits: Tensor, labels: Sequence[float] | float) -> Tensor:
    return nn.functional.binary_cross_entropy_with_logits(logits, logits.new_tensor(labels), reduction="sum")


def draw(key: str) -> float:
    """From 0 to 1, and the same in every run: what it holds out stays unseen when a model is trained further."""
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:4]) / 2**32


def begin(
    job: Training, parser: str, build: Callable[[Encoder], Model], settings: dict[str, Any]
) -> tuple[Model, folders.Record]:
    """A new network or the one to go on from, and the record of this run."""
    settings = job.model_dump(mode="json", include={"without", "seed"}) | settings
    torch.manual_seed(job.seed)
    if job.start_from:
        shipped = str(job.start_from) == "shipped" and not job.start_from.exists()
        model, earlier = folders.open_model(None if shipped else job.start_from, parser, build, job.device)
        encoder, settings["started_from"] = earlier.encoder, earlier.model_dump(include={"settings", "data"})
    else:
        encoder = job.encoder or DEFAULT_ENCODER
        model = build(shared_encoder(encoder, find_device(job.device)))
    data = [*map(folders.describe, job.files)]
    return model, folders.Record(parser=parser, encoder=encoder, settings=settings, data=data)


def fit(
    model: nn.Module, batches: Sequence[Item], loss_of: Callable[[Item], Tensor], job: Training, record: folders.Record
) -> None:
    """AdamW with warm-up and linear decay, at the record's `learning_rate`."""
    with files.reporting("write", job.out):
        job.out.mkdir(parents=True, exist_ok=True)
    rate = record.settings["learning_rate"]
    wide = [value for name, value in model.named_parameters() if name.startswith(_WIDE)]
    narrow = [value for name, value in model.named_parameters() if not name.startswith(_WIDE)]
    optimizer = torch.optim.AdamW([{"params": wide}, {"params": narrow}], weight_decay=0.01, fused=True)
    checkpoint, fingerprint = job.out / CHECKPOINT, record.model_dump_json()
    done = _restore(checkpoint, fingerprint, model, optimizer) if job.resume else 0
    saved, smoothed = time.monotonic(), 0.0
    model.train()
    steps = range(done, len(batches))
    with tqdm(
        steps, initial=done, total=len(batches), unit=" steps", mininterval=0.1 if sys.stderr.isatty() else 30
    ) as bar:
        for step in bar:
            torch.manual_seed(job.seed * 1_000_003 + step)
            share = min((step + 1) / min(WARM_UP_STEPS, len(batches) / 4), 1 - step / len(batches))
            for group, factor in zip(optimizer.param_groups, (1, NARROW_RATE), strict=True):
                group["lr"] = rate * share * factor
            loss = loss_of(batches[step])
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            smoothed += (loss.item() - smoothed) / min(step - done + 1, 50)
            bar.set_postfix(loss=f"{smoothed:.3f}", refresh=False)
            if time.monotonic() - saved > CHECKPOINT_SECONDS or step + 1 == len(batches):
                _checkpoint(checkpoint, fingerprint, step + 1, model, optimizer)
                saved = time.monotonic()
    model.eval()


def finish(job: Training, record: folders.Record, model: nn.Module) -> None:
    folders.save(job.out, record, model)
    (job.out / CHECKPOINT).unlink(missing_ok=True)


def _checkpoint(path: Path, fingerprint: str, step: int, model: nn.Module, optimizer: torch.optim.Optimizer) -> None:
    tensors = {f"model/{name}": value for name, value in model.state_dict().items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in state.items()}
    tensors = {name: value.cpu().contiguous() for name, value in tensors.items()}
    files.write_atomically(path, safetensors.torch.save(tensors, {"run": fingerprint, "step": str(step)}))


def _restore(path: Path, fingerprint: str, model: nn.Module, optimizer: torch.optim.Optimizer) -> int:
    if not path.exists():
        raise QrkitError(f"there is no checkpoint in {path.parent} to resume from")
    states: dict[str, dict[str, Tensor]] = {}
    try:
        with safetensors.safe_open(path, "pt") as file:
            about = file.metadata() or {}
            for owner, _, name in (key.partition("/") for key in list(file.keys())):
                states.setdefault(owner, {})[name] = file.get_tensor(f"{owner}/{name}").clone()
    except safetensors.SafetensorError as error:
        raise folders.damaged(path.parent, f"{CHECKPOINT} cannot be read") from error
    if about.get("run") != fingerprint:
        raise QrkitError(f"{path} comes from other data or settings; repeat that command, or leave out --resume")
    model.load_state_dict(states.pop("model"))
    optimizer.load_state_dict(
        optimizer.state_dict() | {"state": {int(index): state for index, state in states.items()}}
    )
    return int(about["step"])
