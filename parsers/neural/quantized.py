"""Linear maps in 8-bit integers, which x86 processors multiply about twice as fast as their best floats."""

from typing import Any

import torch
from torch import Tensor

_TOP = 255
_USUAL_TOKENS = 96
CENTRED = 128
MOSTLY_POSITIVE = 12
"""Where zero lies among the 256 levels of the inputs."""


def is_faster_on(device: torch.device) -> bool:
    return device.type == "cpu" and _has("avx2") and hasattr(torch.ops.onednn, "qlinear_prepack")


def _has(unit: str) -> bool:
    return bool(torch.cpu.get_capabilities().get(unit))


class QuantizedLinear:
    """Each output and each token has its own scale, so a question's result does not depend on its batch."""

    def __init__(self, weight: Tensor, bias: Tensor, zero: int = CENTRED) -> None:
        # Without VNNI, two products are added in 16 bits, which 8-bit weights can overflow.
        levels = 127 if _has("avx512_vnni") or _has("avx_vnni") else 63
        scales = _scales(weight, levels, levels)
        packed = torch.ops.onednn.qlinear_prepack(
            (weight / scales).round_().to(torch.int8), [_USUAL_TOKENS, weight.shape[1]]
        )
        self._weight = packed, scales[:, 0], torch.zeros(len(weight), dtype=torch.long)
        self._bias, self._zero, self._rounding = bias, zero, torch.full(weight.shape[1:], zero + 0.5)

    def __call__(self, inputs: Tensor) -> Tensor:
        inputs = inputs.float()
        scales = _scales(inputs, self._zero, _TOP - self._zero)
        levels = torch.addcmul(self._rounding, inputs, 1 / scales).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, self._zero, *self._weight, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, product, scales, out=product)


class FrozenLinear:
    """A quantized map that gradients pass through, to train what lies below it."""

    def __init__(self, weight: Tensor, bias: Tensor, zero: int) -> None:
        self._maps = (
            QuantizedLinear(weight, bias, zero),
            QuantizedLinear(weight.T.contiguous(), torch.zeros_like(weight[0])),
        )

    def __call__(self, inputs: Tensor) -> Tensor:
        return _Through.apply(inputs, *self._maps)  # type: ignore[no-any-return, no-untyped-call]


class _Through(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, linear: QuantizedLinear, transposed: QuantizedLinear) -> Tensor:
        context.transposed = transposed
        return linear(inputs)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.transposed(*gradients), None, None


def _scales(rows: Tensor, below: int, above: int) -> Tensor:
    """The step that fits each row into so many levels below and above zero."""
    return torch.maximum(rows.amin(-1, keepdim=True) / -below, rows.amax(-1, keepdim=True) / above).clamp_(min=1e-12)
