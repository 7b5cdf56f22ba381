"""Ranking many candidates cheaply, by how near their words lie to a text's among the encoder's word vectors."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn import functional

from .encoder import Encoder


class Shortlist:
    def __init__(self, encoder: Encoder, candidates: Sequence[Sequence[str]]) -> None:
        """Each candidate has one or more wordings."""
        self._encoder, self._count = encoder, len(candidates)
        phrases = [(index, self._ids(wording)) for index, wordings in enumerate(candidates) for wording in wordings]
        self._owners = torch.tensor([index for index, _ in phrases], dtype=torch.long)
        self._offsets = torch.tensor([0, *accumulate(len(ids) for _, ids in phrases[:-1])])
        flat = torch.tensor([token for _, ids in phrases for token in ids], dtype=torch.long)
        words, self._tokens, uses = torch.unique(flat, return_inverse=True, return_counts=True)
        self._vectors = functional.normalize(encoder.embeddings[words].float())
        self._rarity = torch.log(1 + len(phrases) / uses)

    def _ids(self, text: str) -> list[int]:
        return self._encoder.tokenize(text.casefold()).ids or [0]

    def nearness(self, text: str) -> Tensor:
        """From 0 to 1 for each wording of each candidate, in order."""
        words = functional.normalize(self._encoder.embeddings[self._ids(text)].float())
        weighted = torch.stack([(self._vectors @ words.T).amax(1) ** 2 * self._rarity, self._rarity], 1)
        matched, possible = functional.embedding_bag(self._tokens, weighted, self._offsets, mode="sum").unbind(1)
        return matched / (possible + 1)

    def scores(self, nearness: Tensor) -> Tensor:
        """That of each candidate's nearest wording."""
        return torch.zeros(self._count).scatter_reduce(0, self._owners, nearness, "amax")

    def best(self, text: str, count: int) -> list[int]:
        if self._count <= count:
            return list(range(self._count))
        return self.scores(self.nearness(text)).topk(count).indices.tolist()
