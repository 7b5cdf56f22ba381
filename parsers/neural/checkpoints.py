"""The state of a training run, from which it resumes exactly."""

from pathlib import Path
from typing import NamedTuple

import safetensors.torch
from torch import Tensor, nn
from torch.optim import Optimizer

from qrkit import QrkitError, files

from .folders import damaged


class Checkpoint(NamedTuple):
    path: Path
    run: str
    """The run's data and settings, which must be the same to resume."""
    resume: bool

    def save(self, step: int, model: nn.Module, optimizer: Optimizer) -> None:
        tensors = {f"model/{name}": value for name, value in model.state_dict().items()}
        for index, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": value for name, value in state.items()}
        tensors = {name: value.cpu().contiguous() for name, value in tensors.items()}
        files.write_atomically(self.path, safetensors.torch.save(tensors, {"run": self.run, "step": str(step)}))

    def restore(self, model: nn.Module, optimizer: Optimizer) -> int:
        """Gives the number of steps already taken."""
        if not self.path.exists():
            raise QrkitError(f"there is no checkpoint in {self.path.parent} to resume from")
        states: dict[str, dict[str, Tensor]] = {}
        try:
            with safetensors.safe_open(self.path, "pt") as file:
                about = file.metadata() or {}
                for owner, _, name in (key.partition("/") for key in list(file.keys())):
                    states.setdefault(owner, {})[name] = file.get_tensor(f"{owner}/{name}").clone()
        except safetensors.SafetensorError as error:
            raise damaged(self.path.parent, f"{self.path.name} cannot be read") from error
        if about.get("run") != self.run:
            raise QrkitError(
                f"{self.path} comes from other data or settings; repeat that command, or leave out --resume"
            )
        model.load_state_dict(states.pop("model"))
        optimizer.load_state_dict(
            optimizer.state_dict() | {"state": {int(index): state for index, state in states.items()}}
        )
        return int(about["step"])
