"""Choosing a device, and the number format that it is good at."""

import os

import torch

from qrkit import QrkitError


def find_device(name: str) -> torch.device:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        return torch.device(next(kind for kind, is_present in present.items() if is_present))
    if name not in present:
        raise QrkitError(f"unknown device {name!r}; choose from auto, cpu, cuda, mps")
    if not present[name]:
        raise QrkitError(f"torch finds no {name} device on this machine; use --device cpu or auto")
    return torch.device(name)


def matrix_format(device: torch.device) -> torch.dtype:
    """bf16 only where the hardware has it: emulated, it is a hundred times slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        units = torch.cpu.get_capabilities() if device.type == "cpu" else {}
        native = bool(units.get("avx512_bf16") or units.get("amx_bf16"))
    return torch.bfloat16 if native else torch.float32


# OpenMP's threads are not copied by a fork, and a child that waits for them hangs.
os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
