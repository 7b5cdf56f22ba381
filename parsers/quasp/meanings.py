"""Pooling sketches that say the same thing in different words."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from .productions import Claim, Sketch


class Meaning(NamedTuple):
    sketch: Sketch
    """Its likeliest wording."""
    probability: float


def _content(claim: Claim, two_worlds: bool) -> Hashable:
    """Of two worlds, "higher in one" is "lower in the other", and so is a pair of high and low."""
    if claim.number >= 0 or not two_worlds:
        return claim[1:]
    return claim.property, -claim.sign if claim.worlds[0] else claim.sign


def _is_sound(sketch: Sketch, listed: bool) -> bool:
    setup, *options = sketch
    if not listed:  # it asks for a world, or for a direction
        first = options[0][0]
        by_world = [(first._replace(worlds=(world,)),) for world in range(len(options))]
        return options in (by_world, [(first,), (first._replace(sign=-first.sign),)]) and first.worlds == (0,)
    return len({claim.sign for claim in setup}) == len(setup) or setup[0].number >= 0 or len(setup[0].worlds) > 1


def meanings(sketches: dict[Sketch, float], listed: bool) -> list[Meaning]:
    """Likeliest first. `listed` says whether the question lists its options."""
    pooled: dict[Hashable, list[Meaning]] = defaultdict(list)
    for sketch, probability in sketches.items():
        two_worlds = all(world < 2 for part in sketch for claim in part for world in claim.worlds)
        content = tuple(frozenset(_content(claim, two_worlds) for claim in part) for part in sketch)
        if len(set(content[1:])) == len(content) - 1 and _is_sound(sketch, listed):
            pooled[content, listed or sketch[1][0].worlds == sketch[2][0].worlds].append(Meaning(sketch, probability))
    total = sum(meaning.probability for same in pooled.values() for meaning in same) or 1.0
    found = [
        Meaning(max(same, key=lambda meaning: meaning.probability).sketch, sum(m.probability for m in same) / total)
        for same in pooled.values()
    ]
    return sorted(found, key=lambda meaning: -meaning.probability)
