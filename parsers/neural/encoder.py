"""A frozen DeBERTa-v3 that every reader shares.

This is qrkit's own forward pass because the stock one cannot share positions between tokens, projects its whole table
of relative positions on every call, and takes seconds to import.
"""

import json
import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from qrkit import QrkitError
from qrkit.errors import MissingDependency
from qrkit.reading import Span

from .devices import matrix_format
from .packing import Batch
from .pretrained import encoder_file

Weights = tuple[Tensor, Tensor]
Linear = Callable[[Tensor], Tensor]

_LINEARS = [
    [f"attention.self.{part}_proj" for part in ("query", "key", "value")],
    *([f"{part}.dense"] for part in ("attention.output", "intermediate", "output")),
]


class Tokens(NamedTuple):
    ids: list[int]
    spans: list[Span]


class Layer(NamedTuple):
    linears: list[list[Weights]]
    """Query, key and value, which act as one; attention's output; the feed-forward's two. All stay mapped from the file."""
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
        def mapped(key: str) -> Weights:
            return tensor(f"{key}.weight"), tensor(f"{key}.bias")

        def pair(key: str) -> Weights:
            weight, bias = mapped(key)
            return weight.to(self.device).float(), bias.to(self.device).float()

        # The table stays mapped from the file, so only the rows that are used take memory.
        self.embeddings = tensor("embeddings.word_embeddings.weight")
        self._embedding_norm = pair("embeddings.LayerNorm")
        positions = self._norm(tensor("encoder.rel_embeddings.weight").to(self.device), pair("encoder.LayerNorm"))
        self.layers = []
        for stem in (f"encoder.layer.{index}" for index in range(layers)):
            linears = [[mapped(f"{stem}.{part}") for part in parts] for parts in _LINEARS]
            queries, keys = (
                functional.linear(*(t.to(self.dtype) for t in (positions, *pair(f"{stem}.{part}")))).view(
                    len(positions), self._heads, -1
                )
                for part in _LINEARS[0][:2]
            )
            norms = [pair(f"{stem}.{part}.LayerNorm") for part in ("attention.output", "output")]
            tables = (table.permute(1, 2, 0).contiguous() for table in (queries, keys))
            self.layers.append(Layer(linears, norms, *tables))

    def tokenize(self, text: str, start: int = 0, end: int | None = None) -> Tokens:
        """The tokens of `text[start:end]`, with their spans in `text`."""
        piece = text[start:end].encode(errors="replace").decode()
        encoded = self._tokenizer.encode(piece, add_special_tokens=False)
        spans = [(start + b - len(piece[a:b].lstrip()), start + b) for a, b in encoded.offsets]
        return Tokens(encoded.ids, spans)

    def __call__(
        self, batch: Batch, linears: Sequence[Sequence[Linear]], marks: Linear, memory: list[Tensor] | None
    ) -> Tensor:
        """Each token's state two thirds of the way up, where topics match best, joined to its state at the top.

        `linears` stand in for each layer's own, and `marks` embeds the tokens' marks.
        An empty `memory` is filled with each layer's keys and values. A filled one stands for the tokens that
        the batch begins with, which are then left out of the work and of the result.
        """
        known = memory[0].shape[1] if memory else 0
        states = self._norm(self.embeddings[batch.ids[:, known:].cpu()].to(self.device), self._embedding_norm)
        attend = self._attention(batch.positions, batch.visible(), known)
        kept = []
        for index, (layer, (project, mix, widen, narrow)) in enumerate(zip(self.layers, linears, strict=True)):
            if index == self.frozen_layers:
                states = states + marks(batch.marks[:, known:])
            joined = project(states)
            if memory is not None and known:
                joined = torch.cat([memory[index], joined], 1)
            elif memory is not None:
                memory.append(joined)
            states = self._norm(states + mix(attend(joined, layer)), layer.norms[0])
            states = self._norm(states + narrow(functional.gelu(widen(states))), layer.norms[1])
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
            by_head = joined.view(*joined.shape[:2], 3, self._heads, -1).permute(2, 0, 3, 1, 4)
            query, key, value = by_head.to(self.dtype, memory_format=torch.contiguous_format, copy=True)
            query = query[:, :, known:]
            scores = (query @ key.mT).float() + (query @ layer.position_keys[..., first:last]).gather(-1, index)
            scores += (key @ layer.position_queries[..., first:last]).gather(-1, index.mT).mT
            weights: Tensor = torch.add(hidden, scores, alpha=(3 * query.shape[-1]) ** -0.5).softmax(-1)
            return torch.matmul(weights.to(value.dtype), value).transpose(1, 2).flatten(2)

        return attend


@cache
def shared_encoder(name: str, device: torch.device) -> Encoder:
    return Encoder(name, device)
