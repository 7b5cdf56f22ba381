"""Ranking a theory's properties cheaply, so that only the likely ones cost a probe."""

from collections import defaultdict
from itertools import accumulate

import torch

from qrkit import Theory
from qrkit.names import spoken

from ..ccg.lexicon import Lexicon
from ..ccg.tokens import tokenize
from ..neural.encoder import Encoder
from ..neural.shortlist import Shortlist
from .probes import Candidate

MOST = 24
_LENDING = 8


class Candidates:
    def __init__(self, encoder: Encoder, theory: Theory) -> None:
        self._lexicon = Lexicon(theory)
        self._entries = theory.properties
        self._wordings = [(spoken(e.name), *e.names, *e.higher, *e.lower) for e in theory.properties]
        self._starts = [0, *accumulate(map(len, self._wordings))]
        self._shortlist = Shortlist(encoder, self._wordings)
        self._position = {entry.name: index for index, entry in enumerate(theory.properties)}
        self._neighbours: dict[int, list[int]] = defaultdict(list)
        for link in theory.links:
            self._neighbours[self._position[link.cause]].append(self._position[link.effect])
            self._neighbours[self._position[link.effect]].append(self._position[link.cause])

    def __call__(self, question: str, most: int = MOST) -> list[Candidate]:
        """Best first: by the theory's words in the question, by words near those, and by links without their signs."""
        nearness = self._shortlist.nearness(question)
        scores = self._shortlist.scores(nearness)
        named = [entry.meaning for entry in self._lexicon.entries(tokenize(question)) if entry.category in ("A", "N")]
        scores[sorted({self._position[sense.property] for grade in named for sense in grade.senses})] += 1
        # A question that names one property plainly may only hint at the other, which is usually linked to it.
        lent = torch.zeros_like(scores)
        for index in reversed(scores.topk(min(_LENDING, len(scores))).indices.tolist()):
            lent[self._neighbours[index]] = scores[index] / 2
        return [
            Candidate(
                self._entries[n],
                dict(zip(self._wordings[n], nearness[self._starts[n] : self._starts[n + 1]].tolist(), strict=True)),
            )
            for n in (scores + lent).argsort(descending=True, stable=True)[:most].tolist()
        ]
