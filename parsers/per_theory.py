"""What a front end works out once for each theory."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable
from typing import Generic, TypeVar

from qrkit import Theory

Value = TypeVar("Value")
KEPT = 16


class PerTheory(Generic[Value]):
    """A cache by identity: hashing a large theory would cost more than reading a question."""

    def __init__(self, build: Callable[[Theory], Value]) -> None:
        self._build = build
        self._values: OrderedDict[int, tuple[Theory, Value]] = OrderedDict()

    def __getitem__(self, theory: Theory) -> Value:
        entry = self._values.pop(id(theory), None) or (theory, self._build(theory))
        self._values[id(theory)] = entry
        if len(self._values) > KEPT:
            self._values.popitem(last=False)
        return entry[1]


def _islands(theory: Theory) -> dict[str, set[tuple[str | None, str]]]:
    neighbours: dict[str, list[tuple[str, str | None]]] = defaultdict(list)
    for link in theory.links:
        neighbours[link.cause].append((link.effect, link.context))
        neighbours[link.effect].append((link.cause, link.context))
    islands: dict[str, set[tuple[str | None, str]]] = defaultdict(set)
    for context in theory.contexts or [None]:
        seen = set()
        for root in neighbours:
            waiting = [root]
            while waiting:
                if (name := waiting.pop()) not in seen:
                    seen.add(name)
                    islands[name].add((context, root))
                    waiting += [other for other, within in neighbours[name] if within in (None, context)]
    return dict(islands)


_ISLANDS = PerTheory(_islands)


def joined(theory: Theory, first: str, second: str) -> bool:
    """Whether links of one context connect two properties, whatever their signs and directions."""
    islands = _ISLANDS[theory]
    return bool(islands.get(first, set()) & islands.get(second, set()))
