"""A theory as integers. Names never reach Prolog."""

from functools import cache

from ..results import Step
from ..statements import Link
from ..theory import Theory


def _canonical(link: Link) -> tuple[str, ...]:
    return link.cause, link.effect, link.context or "", link.relation, link.note or ""


class Numbering:
    """Numbers follow the names' order, so no result depends on the order of statements."""

    def __init__(self, theory: Theory, key: str) -> None:
        self.theory = theory
        self.key = key
        self.names = ["", *(entry.name for entry in theory.properties)]
        self.properties = {name: number for number, name in enumerate(self.names) if number}
        self.contexts: dict[str | None, int] = {name: number for number, name in enumerate([None, *theory.contexts])}
        self._links = sorted(theory.links, key=_canonical)
        named = sorted({value for order in theory.orders for value in (order.higher, order.lower)} - {"low", "high"})
        self.values = {value: number for number, value in enumerate(["low", "high", *named], 1)}
        self.step = cache(lambda number, links=self._links: Step.of(links[number - 1]))

    def link(self, number: int) -> Link:
        return self._links[abs(number) - 1]

    def searched_contexts(self, context: str | None) -> list[int]:
        self.theory.check_context(context)
        if context is not None:
            return [self.contexts[context]]
        return list(range(1, len(self.contexts))) or [0]

    def store_request(self) -> str:
        number, value = self.properties, self.values
        links = ",".join(
            f"link({index},'{link.relation}',{number[link.cause]},{number[link.effect]},{self.contexts[link.context]})"
            for index, link in enumerate(self._links, 1)
        )
        orders = ",".join(
            f"'higher-than'({value[order.higher]},{value[order.lower]},{number[order.property]})"
            for order in self.theory.orders
        )
        return f"store({self.key},{len(number)},[{links}],[{orders}])"
