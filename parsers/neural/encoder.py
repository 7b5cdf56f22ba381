"""A frozen DeBERTa-v3 that every reader shares, and the small adapter that each reader trains.

This is qrkit's own forward pass because the stock one cannot share positions between tokens, projects its whole table
of relative positions on every call, and takes seconds to import.
"""

import json
import math
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from qrkit import QrkitError
from qrkit.errors import MissingDependency
from qrkit.reading import Span

from .devices import matrix_format
from .packing import Batch
from .pretrained import encoder_file

RANK = 8
MARKS = 16

Weights = tuple[Tensor, Tensor]


class Tokens(NamedTuple):
    ids: list[int]
    spans: list[Span]


class Layer(NamedTuple):
    linears: list[Weights]
    """Query, key and value in one; attention's output; the feed-forward's two."""
    norms: list[Weights]
    position_queries: Tensor
    position_keys: Tensor


class Encoder:
    def __init__(self, name: str, device: torch.device) -> None:
        self.name, self.device, self.dtype = name, device, matrix_format(device)
        config = json.loads(encoder_file(name, "config.json").read_bytes())
        if (
            config.get("model_type") != "deberta-v2"
            or not config.get("share_att_key")
            or config.get("conv_kernel_size")
        ):
            raise QrkitError(f"{name} is not a DeBERTa-v3 encoder")
        self.width: int = config["hidden_size"]
        self.output_width = 2 * self.width
        self._heads, self._buckets = config["num_attention_heads"], config["position_buckets"]
        self._longest, self._epsilon = config["max_position_embeddings"], config["layer_norm_eps"]
        self._tokenizer = Tokenizer.from_file(str(encoder_file(name, "tokenizer.json")))
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a question is text
        self.start, self.end, self.alternative, self.stop = (
            self._tokenizer.token_to_id(token) or 0 for token in ("[CLS]", "[SEP]", "▁or", ".")
        )
        path = encoder_file(name, "model.safetensors")
        try:
            with safe_open(path, "pt") as file:
                prefix = "deberta." if "deberta.embeddings.LayerNorm.bias" in set(file.keys()) else ""
                # The last layer is left out: tuned to classify, it makes all tokens nearly alike.
                self._load(lambda key: file.get_tensor(prefix + key), config["num_hidden_layers"] - 1)
        except SafetensorError as error:
            raise MissingDependency(f"{path} is damaged ({error}); delete it, and it is downloaded again") from error
        self.frozen_layers = len(self.layers) // 3

    def _load(self, tensor: Callable[[str], Tensor], layers: int) -> None:
        def pair(key: str) -> Weights:
            return tensor(f"{key}.weight").to(self.device).float(), tensor(f"{key}.bias").to(self.device).float()

        # The table stays mapped from the file, so only the rows that are used take memory.
        self.embeddings = tensor("embeddings.word_embeddings.weight")
        self._embedding_norm = pair("embeddings.LayerNorm")
        positions = self._norm(tensor("encoder.rel_embeddings.weight").to(self.device), pair("encoder.LayerNorm"))
        self.layers = []
        for stem in (f"encoder.layer.{index}" for index in range(layers)):
            query, key, value = (pair(f"{stem}.attention.self.{part}_proj") for part in ("query", "key", "value"))
            joined = torch.cat([query[0], key[0], value[0]]), torch.cat([query[1], key[1], value[1]])
            rest = [pair(f"{stem}.{part}.dense") for part in ("attention.output", "intermediate", "output")]
            linears = [(weight.to(self.dtype), bias.to(self.dtype)) for weight, bias in [joined, *rest]]
            table = functional.linear(positions.to(self.dtype), *(part[: 2 * self.width] for part in linears[0]))
            queries, keys = table.view(len(table), 2, self._heads, -1).permute(1, 2, 3, 0)
            norms = [pair(f"{stem}.{part}.LayerNorm") for part in ("attention.output", "output")]
            self.layers.append(Layer(linears, norms, queries.contiguous(), keys.contiguous()))

    def tokenize(self, text: str, start: int = 0, end: int | None = None) -> Tokens:
        """The tokens of `text[start:end]`, with their spans in `text`."""
        piece = text[start:end].encode(errors="replace").decode()
        encoded = self._tokenizer.encode(piece, add_special_tokens=False)
        spans = [(start + b - len(piece[a:b].lstrip()), start + b) for a, b in encoded.offsets]
        return Tokens(encoded.ids, spans)

    def __call__(self, batch: Batch, adapter: "Adapter", memory: list[Tensor] | None = None) -> Tensor:
        """Each token's state two thirds of the way up, where topics match best, joined to its state at the top.

        An empty `memory` is filled with each layer's keys and values. A filled one stands for the tokens that
        the batch begins with, which are then left out of the work and of the result.
        """
        known = memory[0].shape[1] if memory else 0
        states = self._norm(self.embeddings[batch.ids[:, known:].cpu()].to(self.device), self._embedding_norm)
        attend = self._attention(batch.positions, batch.visible(), known)
        kept = []
        for index, layer in enumerate(self.layers):
            if index == self.frozen_layers:
                states = states + adapter.marks(batch.marks[:, known:])
            linear = partial(self._linear, layer, adapter.of_layer(index - self.frozen_layers))
            joined = linear(0, states)
            if memory is not None and known:
                joined = torch.cat([memory[index], joined], 1)
            elif memory is not None:
                memory.append(joined)
            states = self._norm(states + linear(1, attend(joined, layer)), layer.norms[0])
            states = self._norm(states + linear(3, functional.gelu(linear(2, states))), layer.norms[1])
            if index in (len(self.layers) * 2 // 3, len(self.layers) - 1):
                kept.append(states)
        return torch.cat([kept[0], kept[-1]], -1) / 2

    def _norm(self, states: Tensor, weights: Weights) -> Tensor:
        return functional.layer_norm(states.float(), (self.width,), *weights, self._epsilon)

    def _attention(self, positions: Tensor, visible: Tensor, known: int) -> Callable[[Tensor, Layer], Tensor]:
        """Disentangled attention: content with content, content with position, and position with content."""
        offsets = positions[:, known:, None] - positions[:, None, :]
        exact = self._buckets // 2
        far = torch.ceil(
            torch.log(offsets.abs().clamp(min=1) / exact) / math.log((self._longest - 1) / exact) * (exact - 1)
        )
        buckets = torch.where(offsets.abs() <= exact, offsets, (far.long() + exact) * offsets.sign())
        buckets = (buckets + self._buckets).clamp(0, 2 * self._buckets - 1)
        first, last = int(buckets.min()), int(buckets.max()) + 1
        index = (buckets - first)[:, None].expand(-1, self._heads, -1, -1)
        hidden = torch.where(visible[:, known:], 0.0, -1e9)[:, None]

        def attend(joined: Tensor, layer: Layer) -> Tensor:
            query, key, value = joined.view(*joined.shape[:2], 3, self._heads, -1).permute(2, 0, 3, 1, 4).contiguous()
            query = query[:, :, known:]
            scores = (query @ key.mT).float() + (query @ layer.position_keys[..., first:last]).gather(-1, index)
            scores += (key @ layer.position_queries[..., first:last]).gather(-1, index.mT).mT
            weights: Tensor = torch.add(hidden, scores, alpha=(3 * query.shape[-1]) ** -0.5).softmax(-1)
            return torch.matmul(weights.to(value.dtype), value).transpose(1, 2).flatten(2)

        return attend

    def _linear(self, layer: Layer, updates: list[Weights], index: int, inputs: Tensor) -> Tensor:
        flat = inputs.to(self.dtype).flatten(0, 1)
        outputs = functional.linear(flat, *layer.linears[index])
        if updates:
            down, up = updates[index]
            outputs = outputs.addmm_(flat @ down.to(self.dtype), up.to(self.dtype), alpha=2)
        return outputs.view(*inputs.shape[:2], -1)


class Adapter(nn.Module):
    """A low-rank update (LoRA) to every linear map of the upper layers, and an embedding of marks on tokens."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        shapes = [
            (weight.shape, RANK * (2 if index == 0 else 1))
            for layer in encoder.layers[encoder.frozen_layers :]
            for index, (weight, _) in enumerate(layer.linears)
        ]
        self.down = nn.ParameterList(torch.randn(inputs, rank) * (3 * inputs) ** -0.5 for (_, inputs), rank in shapes)
        self.up = nn.ParameterList(torch.zeros(rank, outputs) for (outputs, _), rank in shapes)
        self.marks = nn.Embedding(MARKS, encoder.width, padding_idx=0)
        self.marks.weight.data *= 0.1

    def of_layer(self, index: int) -> list[Weights]:
        """Counted from the first adapted layer. Those below it have no updates."""
        return [(self.down[n], self.up[n]) for n in range(4 * index, 4 * index + 4) if index >= 0]


class Adapted(nn.Module):
    """What each reader's network starts from: the shared encoder, which is not saved with it, and its own adapter."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.adapter = Adapter(encoder)
        self.dropout = nn.Dropout(0.1)


@cache
def shared_encoder(name: str, device: torch.device) -> Encoder:
    return Encoder(name, device)


def head(encoder: Encoder, outputs: int) -> nn.Linear:
    """A linear map from the encoder's states that starts out with no opinion."""
    linear = nn.Linear(encoder.output_width, outputs)
    nn.init.zeros_(linear.weight)
    return linear
