"""The training loop of every neural reader: seeded, with checkpoints that resume exactly."""

import hashlib
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

from qrkit import files
from qrkit.reading import Training

from . import DEFAULT_ENCODER, folders
from .checkpoints import Checkpoint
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
    """Train one of qrkit's networks at the record's `learning_rate`, with checkpoints in the job's folder."""
    with files.reporting("write", job.out):
        job.out.mkdir(parents=True, exist_ok=True)
    rate = record.settings["learning_rate"]
    checkpoint = Checkpoint(job.out / CHECKPOINT, record.model_dump_json(), job.resume)
    descend(
        model,
        batches,
        loss_of,
        lambda name: rate * (1 if name.startswith(_WIDE) else NARROW_RATE),
        job.seed,
        checkpoint,
    )


def descend(
    model: nn.Module,
    batches: Sequence[Item],
    loss_of: Callable[[Item], Tensor],
    rate_of: Callable[[str], float],
    seed: int,
    checkpoint: Checkpoint | None = None,
) -> None:
    """AdamW with warm-up and linear decay. `rate_of` gives each parameter's peak rate from its name."""
    by_rate = defaultdict(list)
    for name, value in model.named_parameters():
        if value.requires_grad:
            by_rate[rate_of(name)].append(value)
    optimizer = torch.optim.AdamW([{"params": values} for values in by_rate.values()], weight_decay=0.01, fused=True)
    done = checkpoint.restore(model, optimizer) if checkpoint and checkpoint.resume else 0
    saved, smoothed = time.monotonic(), 0.0
    model.train()
    steps, interval = range(done, len(batches)), 0.1 if sys.stderr.isatty() else 30
    with tqdm(steps, initial=done, total=len(batches), unit=" steps", mininterval=interval) as bar:
        for step in bar:
            torch.manual_seed(seed * 1_000_003 + step)
            share = min((step + 1) / min(WARM_UP_STEPS, len(batches) / 4), 1 - step / len(batches))
            for group, rate in zip(optimizer.param_groups, by_rate, strict=True):
                group["lr"] = rate * share
            loss = loss_of(batches[step])
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            smoothed += (loss.item() - smoothed) / min(step - done + 1, 50)
            bar.set_postfix(loss=f"{smoothed:.3f}", refresh=False)
            if checkpoint and (time.monotonic() - saved > CHECKPOINT_SECONDS or step + 1 == len(batches)):
                checkpoint.save(step + 1, model, optimizer)
                saved = time.monotonic()
    model.eval()


def finish(job: Training, record: folders.Record, model: nn.Module) -> None:
    folders.save(job.out, record, model)
    (job.out / CHECKPOINT).unlink(missing_ok=True)
