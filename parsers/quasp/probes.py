"""The words that stand for a property before the encoder: "more friction, grip, stickier, not easier to push"."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from qrkit.names import spoken
from qrkit.statements import Property

ECHOED = 0.5


class Candidate(NamedTuple):
    entry: Property
    nearness: dict[str, float]
    """Of each of its wordings to the question, from 0 to 1."""

    def probe(self, second: bool = False, with_lower: bool = True) -> str:
        """From each list the phrase that the question echoes, or else the first. A second look gets the next."""
        entry = self.entry
        names, higher, lower = (self._echoed_first(listed) for listed in (entry.names, entry.higher, entry.lower))
        wanted = with_lower and (second or self._echoes(lower))
        return _text(entry, [*names[second:][:1], *(higher[second:] or higher)[:1]], lower[:wanted])

    def sampled_probe(self, rng: random.Random) -> str:
        """In training, word lists are varied and often left out, so that a name alone is enough."""
        entry, draw = self.entry, rng.random()
        if draw < 0.25:
            return f"more {rng.choice([spoken(entry.name), spoken(entry.name), *entry.names[:2]])}"
        if draw < 0.8:
            return self.probe(second=draw < 0.4)
        names, higher, lower = (
            rng.sample(listed, len(listed))[:1] for listed in (entry.names, entry.higher, entry.lower)
        )
        return _text(entry, names + higher, lower[: rng.randrange(2)])

    def _echoes(self, phrases: Sequence[str]) -> bool:
        return any(self.nearness[phrase] > ECHOED for phrase in phrases)

    def _echoed_first(self, phrases: Sequence[str]) -> list[str]:
        return sorted(phrases, key=lambda phrase: -max(self.nearness[phrase], ECHOED))


def _text(entry: Property, alike: Sequence[str], opposite: Sequence[str]) -> str:
    return ", ".join([f"more {spoken(entry.name)}", *alike, *(f"not {phrase}" for phrase in opposite)])
