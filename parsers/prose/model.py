"""The network. It tags a sentence's phrases, and judges probes against a text: links, or other words for a phrase."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from qrkit.reading import Span

from ..neural.adapters import Adapted, head
from ..neural.encoder import Encoder
from ..neural.packing import Packed, by_length, collate, group_means

OUTSIDE, BEGINS, INSIDE = range(3)
DIFFERENT, SAME, OPPOSITE = range(3)
LONGEST_PROBE = 40


class Text(NamedTuple):
    packed: Packed
    spans: list[Span]
    probes: int


class Output(NamedTuple):
    """Logits, for T tokens and P probes."""

    tags: Tensor  # T 3
    more: Tensor  # T: the sentence speaks of more of the phrase that this token is in
    linked: Tensor  # P: the sentence links the probe's two phrases
    positive: Tensor  # P
    forward: Tensor  # P: the first phrase is the cause
    relation: Tensor  # P 3: the probe's phrase against the text's


def link_probe(first: str, second: str) -> str:
    return f"more {first} means more {second}"


def phrase_probe(phrase: str) -> str:
    return phrase if phrase.lower().startswith(("more ", "less ", "fewer ")) else f"more {phrase}"


def sign_logit(output: Output, probe: int, first: Sequence[int], second: Sequence[int]) -> Tensor:
    """The probe's view, with the product of the two phrases' own directions where their tokens are known."""
    if not first or not second:
        return output.positive[probe]
    one, other = (torch.tanh(output.more[list(tokens)].mean() / 2) for tokens in (first, second))
    return output.positive[probe] + 2 * one * other


class Network(Adapted):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__(encoder)
        self.of_token = head(encoder, 4)
        self.of_probe = head(encoder, 6)
        self.to(encoder.device)

    def pack(self, text: str, probes: Sequence[str] = ()) -> Text:
        packed, tokens = Packed(), self.encoder.tokenize(text)
        length = len(packed.add([self.encoder.start, *tokens.ids, self.encoder.end], 0))
        for group, probe in enumerate(probes, 1):
            packed.add(self.encoder.tokenize(probe).ids[:LONGEST_PROBE], length, group)
        return Text(packed, [(0, 0), *tokens.spans, (0, 0)], len(probes))

    def forward(self, texts: Sequence[Text]) -> list[Output]:
        batch = collate([text.packed for text in texts], self.encoder.device)
        states = self.dropout(self.encode(batch))
        tokens = self.of_token(states)
        probes = self.of_probe(group_means(states, batch.groups, max(text.probes for text in texts)))
        outputs = []
        for text, by_token, by_probe in zip(texts, tokens, probes, strict=True):
            by_token, by_probe = by_token[: len(text.spans)], by_probe[: text.probes]
            outputs.append(
                Output(by_token[:, :3], by_token[:, 3], by_probe[:, 0], by_probe[:, 1], by_probe[:, 2], by_probe[:, 3:])
            )
        return outputs

    @torch.inference_mode()
    def read(self, texts: Sequence[Text]) -> list[Output]:
        outputs: dict[int, Output] = {}
        for indexes in by_length([len(text.packed.ids) for text in texts]):
            outputs.update(zip(indexes, self([texts[index] for index in indexes]), strict=True))
        return [outputs[index] for index in range(len(texts))]
