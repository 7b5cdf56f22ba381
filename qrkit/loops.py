"""Feedback loops, shortest first."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, groupby, islice
from typing import Literal

from .forms import Frozen
from .results import Step
from .statements import Link
from .theory import Theory

MOST_LOOPS = 1000
MOST_STEPS = 5_000_000


class Loop(Frozen):
    kind: Literal["reinforcing", "balancing", "unknown"]
    properties: list[str]
    links: list[Step]


class Loops(Frozen):
    loops: list[Loop]
    truncated: bool
    """A bound was reached, so there may be more."""


class _Search:
    """Iterative deepening. networkx's search recomputes components for every node, which takes minutes on a large map."""

    def __init__(self, links: list[Link]) -> None:
        self.steps = 0
        self._effects: dict[str, list[Link]] = defaultdict(list)
        self._causes: dict[str, list[str]] = defaultdict(list)
        for link in links:
            self._effects[link.cause].append(link)
            self._causes[link.effect].append(link.cause)

    def loops(self) -> Iterator[list[Link]]:
        """Each loop starts at the first of its names."""
        starts = sorted(self._effects.keys() & self._causes.keys())
        for length in count(1):
            longer = []
            for start in starts:
                distances, complete = self._distances_to(start, length)
                yield from self._of_length(start, length, distances)
                if self.steps > MOST_STEPS:
                    return
                returns = any(link.effect in distances for link in self._effects[start])
                if not complete or (returns and len(distances) > length):
                    longer.append(start)
            if not (starts := longer):
                return

    def _distances_to(self, start: str, length: int) -> tuple[dict[str, int], bool]:
        distances, level = {start: 0}, [start]
        for distance in range(1, length):
            self.steps += sum(len(self._causes[name]) for name in level)
            if not (
                level := [*{c: None for name in level for c in self._causes[name] if c > start and c not in distances}]
            ):
                break
            distances |= dict.fromkeys(level, distance)
        return distances, not level

    def _of_length(self, start: str, length: int, distances: dict[str, int]) -> Iterator[list[Link]]:
        path: dict[str, Link] = {}
        choices = [iter(self._effects[start])]
        while choices and self.steps <= MOST_STEPS:
            self.steps += 1
            if (link := next(choices[-1], None)) is None:
                choices.pop()
                if path:
                    path.popitem()
            elif link.effect == start:
                if len(path) + 1 == length:
                    yield [*path.values(), link]
            elif link.effect not in path and len(path) + 1 + distances.get(link.effect, length) <= length:
                path[link.effect] = link
                choices.append(iter(self._effects[link.effect]))


def find_loops(theory: Theory, context: str | None = None, most: int = MOST_LOOPS) -> Loops:
    """Like a chain, a loop stays inside one context."""
    theory.check_context(context)
    ordered = sorted(theory.links, key=lambda link: (*_key(link), link.relation, link.context or ""))
    searches = [
        _Search([next(same) for _, same in groupby((link for link in ordered if link.context in (None, name)), _key)])
        for name in ([context] if context is not None or not theory.contexts else theory.contexts)
    ]
    merged = heapq.merge(*(search.loops() for search in searches), key=_order)
    found = list(islice((_loop(next(same)) for _, same in groupby(merged, _order)), most + 1))
    return Loops(
        loops=found[:most], truncated=len(found) > most or any(search.steps > MOST_STEPS for search in searches)
    )


def _key(link: Link) -> tuple[str, str, str]:
    return link.cause, link.effect, link.sign


def _order(links: list[Link]) -> tuple[int, list[tuple[str, str, str]]]:
    return len(links), [*map(_key, links)]


def _loop(links: list[Link]) -> Loop:
    signs = [link.sign for link in links]
    kind = "unknown" if "?" in signs else "balancing" if signs.count("-") % 2 else "reinforcing"
    return Loop.model_validate(
        {"kind": kind, "properties": [link.cause for link in links], "links": [*map(Step.of, links)]}
    )
