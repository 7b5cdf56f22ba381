"""What each reader adds to the shared encoder: low-rank updates (LoRA), an embedding of marks on tokens, and heads."""

from functools import cache, partial
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import quantized
from .encoder import Encoder, Linear, Weights
from .packing import Batch

RANK = 8
SCALE = 2
MARKS = 16

# The last map of a layer follows the GELU.
_ZEROS = [*[quantized.CENTRED] * 3, quantized.MOSTLY_POSITIVE]


class Adapter(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        shapes = [
            (parts[0][0].shape[1], RANK * (2 if len(parts) > 1 else 1), sum(len(bias) for _, bias in parts))
            for layer in encoder.layers[encoder.frozen_layers :]
            for parts in layer.linears
        ]
        self.down = nn.ParameterList(torch.randn(inputs, rank) * (3 * inputs) ** -0.5 for inputs, rank, _ in shapes)
        self.up = nn.ParameterList(torch.zeros(rank, outputs) for _, rank, outputs in shapes)
        self.marks = nn.Embedding(MARKS, encoder.width, padding_idx=0)
        self.marks.weight.data *= 0.1


class Adapted(nn.Module):
    """What each reader's network starts from: the shared encoder, which is not saved with it, and its own adapter."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.adapter = Adapter(encoder)
        self.dropout = nn.Dropout(0.1)
        self._merged: list[list[Linear]] | None = None

    def encode(self, batch: Batch, memory: list[Tensor] | None = None) -> Tensor:
        linears = self._merged or [
            [partial(_updated, linear, update) for linear, update in zip(own, updates, strict=True)]
            for own, updates in zip(_frozen(self.encoder), self._updates(), strict=True)
        ]
        return self.encoder(batch, linears, self.adapter.marks, memory)

    @torch.no_grad()
    def for_reading(self) -> Self:
        """Ends its training. Where integers are faster, the updates are merged into a quantized copy of the weights."""
        if quantized.is_faster_on(self.encoder.device):
            self._merged = [
                [
                    quantized.QuantizedLinear(*_joined(parts, update), zero)
                    for parts, update, zero in zip(layer.linears, updates, _ZEROS, strict=True)
                ]
                for layer, updates in zip(self.encoder.layers, self._updates(), strict=True)
            ]
        return self.eval()

    def _updates(self) -> list[list[Weights | None]]:
        """For each linear map of each layer. The lowest layers have none."""
        trained = zip(self.adapter.down, self.adapter.up, strict=True)
        return [
            [None if index < self.encoder.frozen_layers else next(trained) for _ in layer.linears]
            for index, layer in enumerate(self.encoder.layers)
        ]


def _joined(parts: list[Weights], update: Weights | None = None) -> Weights:
    weight, bias = (torch.cat(tensors).float() for tensors in zip(*parts, strict=True))
    return weight.addmm_(update[1].T, update[0].T, alpha=SCALE) if update else weight, bias


@cache
def _frozen(encoder: Encoder) -> list[list[Linear]]:
    """The encoder's own maps, in the format that its device is best at."""

    def linear(parts: list[Weights], zero: int) -> Linear:
        if quantized.is_faster_on(encoder.device):
            return quantized.FrozenLinear(*_joined(parts), zero)
        weight, bias = (tensor.to(encoder.device, encoder.dtype) for tensor in _joined(parts))
        return lambda inputs: functional.linear(inputs.to(encoder.dtype), weight, bias)

    with torch.inference_mode(False):  # training may come later
        return [[*map(linear, layer.linears, _ZEROS)] for layer in encoder.layers]


def _updated(linear: Linear, update: Weights | None, inputs: Tensor) -> Tensor:
    outputs = linear(flat := inputs.flatten(0, 1))
    if update:
        down, up = (tensor.to(outputs.dtype) for tensor in update)
        outputs = outputs.addmm_(flat.to(outputs.dtype) @ down, up, alpha=SCALE)
    return outputs.view(*inputs.shape[:2], -1)


def head(encoder: Encoder, outputs: int) -> nn.Linear:
    """A linear map from the encoder's states that starts out with no opinion."""
    linear = nn.Linear(encoder.output_width, outputs)
    nn.init.zeros_(linear.weight)
    return linear
