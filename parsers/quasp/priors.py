"""How likely a question is to be about two properties, from how near they lie in the theory. Signs play no part."""

from collections import defaultdict
from collections.abc import Sequence

from qrkit import Theory

from ..per_theory import PerTheory, joined
from .meanings import Meaning
from .productions import Sketch

# Against a pair that one link joins, as in the training questions. Those have no far pairs, but users' questions may.
TWO_LINKS, THREE_LINKS, FAR = 0.4, 0.15, 0.1
# A reading that asks about the property that it was told of is always answerable, and seldom what was meant.
SAME = 0.05


def _neighbours(theory: Theory) -> dict[str, set[str]]:
    found = defaultdict(set)
    for link in theory.links:
        found[link.cause].add(link.effect)
        found[link.effect].add(link.cause)
    return dict(found)


_NEIGHBOURS = PerTheory(_neighbours)


def _prior(theory: Theory, told: str, asked: str) -> float:
    if told == asked:
        return SAME
    if not joined(theory, told, asked):
        return FAR
    near = _NEIGHBOURS[theory]
    if asked in near[told]:
        return 1
    if near[told] & near[asked]:
        return TWO_LINKS
    return THREE_LINKS if any(near[name] & near[asked] for name in near[told]) else FAR


def _pairs(sketch: Sketch, names: Sequence[str]) -> list[tuple[str, str]]:
    return [(names[sketch[0][0].property], names[claim.property]) for claim in sketch[1]]


def is_linked(sketch: Sketch, names: Sequence[str], theory: Theory) -> bool:
    return all(told != asked and joined(theory, told, asked) for told, asked in _pairs(sketch, names))


def weighed(found: Sequence[Meaning], names: Sequence[str], theory: Theory) -> list[Meaning]:
    weights = [
        probability * max(_prior(theory, *pair) for pair in _pairs(sketch, names)) for sketch, probability in found
    ]
    return [Meaning(sketch, weight / (sum(weights) or 1)) for (sketch, _), weight in zip(found, weights, strict=True)]
