"""A weighted CCG chart that may skip words, at a cost, between the constituents that it joins."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from .categories import Category, Functor, category
from .lexicon import COSTS, Entry
from .semantics import ASKED, Grade, predicate
from .tokens import Token

WORD_REWARD = 2.5
WORLD_REWARD = 4.0
ASKED_REWARD = 9.0
LONGEST_SPAN = 45
BEAM = 12

# A graded word is predicated of a world on either side: "ice is slick", "faster on ice", "slick ice".
_TYPE_CHANGES = [(category(r"S\NP"), 0.0), (category("S/PP"), 0.0), (category(r"S\PP"), 0.4), (category("S/NP"), 1.2)]
_BARE_NOUN_COST = 1.9
# Modifiers stay close to their word; a world can be far from its predicate.
_MODIFIER_REACH = 3.0


class Constituent(NamedTuple):
    start: int
    end: int
    category: Category
    meaning: Any
    score: float


def _combined(left: Constituent, right: Constituent) -> Iterator[tuple[Category, Any]]:
    """The combinators: application, then composition, each forward and backward."""
    first, second = left.category, right.category
    if isinstance(first, Functor) and first.slash == "/":
        if first.argument == second:
            yield first.result, left.meaning(right.meaning)
        elif isinstance(second, Functor) and second.slash == "/" and first.argument == second.result == "S":
            yield Functor(first.result, "/", second.argument), _compose(left.meaning, right.meaning)
    if isinstance(second, Functor) and second.slash == "\\":
        if second.argument == first:
            yield second.result, right.meaning(left.meaning)
        elif isinstance(first, Functor) and first.slash == "\\" and second.argument == first.result == "S":
            yield Functor(second.result, "\\", first.argument), _compose(right.meaning, left.meaning)


def _compose(outer: Any, inner: Any) -> Any:
    return lambda argument: None if (middle := inner(argument)) is None else outer(middle)


def _type_changed(item: Constituent) -> Iterator[Constituent]:
    if item.category == "N":
        item = item._replace(category="A", score=item.score - _BARE_NOUN_COST)
        yield item
    if item.category == "A":
        for changed, cost in _TYPE_CHANGES:
            yield item._replace(category=changed, meaning=predicate(item.meaning), score=item.score - cost)


def _lexical(entry: Entry) -> Constituent:
    if entry.category in ("NP", "PP"):
        reward = ASKED_REWARD if entry.meaning == ASKED else WORLD_REWARD
    else:
        reward = WORD_REWARD * (entry.end - entry.start) + 0.3 * (entry.end - entry.start - 1)
    return Constituent(entry.start, entry.end, entry.category, entry.meaning, reward - entry.cost)


def _gap_weight(left: Constituent, right: Constituent) -> float:
    if ASKED in (left.meaning, right.meaning):
        return 0.5
    if {left.category, right.category} & {"NP", "PP"}:
        return 1.0 if left.category in ("NP", "PP") else 1.4
    return 1.5 if "S" in (left.category, right.category) else _MODIFIER_REACH


def _fill(tokens: Sequence[Token], entries: Sequence[Entry]) -> dict[int, list[Constituent]]:
    """Every constituent, by where it ends. CKY order: ends left to right, starts right to left."""
    skipped = [0.0, *accumulate(COSTS.get(token.word, COSTS["skip"]) for token in tokens)]
    ending: dict[int, list[Constituent]] = {}
    for end in sorted({entry.end for entry in entries}):
        cells: dict[int, list[Constituent]] = defaultdict(list)
        for entry in entries:
            if entry.end == end:
                cells[entry.start].append(_lexical(entry))
        ending[end] = []
        while cells:
            start = max(cells)
            for right in _best(cells.pop(start)):
                ending[end].append(right)
                for left in (left for stop in ending if start - 25 < stop <= start for left in ending[stop]):
                    gap = skipped[start] - skipped[left.end]
                    if gap > WORLD_REWARD * 1.5 or end - left.start > LONGEST_SPAN:
                        continue
                    for result, meaning in _combined(left, right):
                        cost = gap * _gap_weight(left, right)
                        if meaning is not None and cost < min(left.score, right.score) + 4:
                            joined = Constituent(left.start, end, result, meaning, left.score + right.score - cost)
                            cells[left.start].append(joined)
    return ending


def _best(cell: list[Constituent]) -> list[Constituent]:
    kept: dict[tuple[Category, Any], Constituent] = {}
    for item in sorted(cell, key=lambda item: -item.score):
        kept.setdefault((item.category, item.meaning), item)
    best = list(kept.values())[:BEAM]
    return best + [changed for item in best for changed in _type_changed(item)]


def parse(tokens: Sequence[Token], entries: Sequence[Entry]) -> list[Constituent]:
    """The best-scoring sequence of claims (S) and graded words with no world (A) that do not overlap."""
    ending = _fill(tokens, entries)
    covers: list[tuple[float, list[Constituent]]] = [(0.0, [])]
    for end in range(1, len(tokens) + 1):
        candidates = [covers[-1]]
        for item in ending.get(end, []):
            if isinstance(item.meaning, Grade) and item.category != "N":
                score, before = covers[item.start]
                candidates.append((score + item.score - 0.5, [*before, item]))
        covers.append(max(candidates, key=lambda cover: cover[0]))
    return covers[-1][1]
