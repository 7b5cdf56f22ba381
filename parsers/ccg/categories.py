r"""CCG categories. `X/Y` takes a Y on its right to give an X, and `X\Y` takes it on its left."""

from functools import cache
from typing import NamedTuple


class Functor(NamedTuple):
    result: "Category"
    slash: str
    argument: "Category"


Category = str | Functor


@cache
def category(text: str) -> Category:
    r"""Read a category such as `(S\S)/NP`. Slashes group to the left."""
    depth = 0
    for position in reversed(range(len(text))):
        depth += {")": 1, "(": -1}.get(text[position], 0)
        if depth == 0 and text[position] in "/\\":
            return Functor(category(text[:position]), text[position], category(text[position + 1 :]))
    return category(text[1:-1]) if text.startswith("(") else text
