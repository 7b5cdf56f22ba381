"""Choosing the few properties of a large theory that are worth a probe."""

from collections import defaultdict

from qrkit import Theory
from qrkit.names import spoken

from ..neural.encoder import Encoder
from ..neural.shortlist import Shortlist

ALL_UP_TO = 24
BY_WORDS = 16
NEIGHBOURS = 8


class Candidates:
    def __init__(self, encoder: Encoder, theory: Theory) -> None:
        self._count = len(theory.properties)
        self._shortlist = Shortlist(
            encoder, [(spoken(e.name), *e.names, *e.higher, *e.lower) for e in theory.properties]
        )
        position = {entry.name: index for index, entry in enumerate(theory.properties)}
        self._neighbours: dict[int, set[int]] = defaultdict(set)
        for link in theory.links:
            self._neighbours[position[link.cause]].add(position[link.effect])
            self._neighbours[position[link.effect]].add(position[link.cause])

    def __call__(self, question: str) -> list[int]:
        if self._count <= ALL_UP_TO:
            return list(range(self._count))
        scores = self._shortlist.scores(question)
        best: list[int] = scores.topk(BY_WORDS).indices.tolist()
        # A question that names one property plainly may only hint at the other, which is usually linked to it.
        linked = {other for index in best[:3] for other in self._neighbours[index]} - set(best)
        return best + sorted(linked, key=lambda index: (-float(scores[index]), index))[:NEIGHBOURS]
