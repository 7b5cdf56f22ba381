"""From tags on tokens to phrases of the question."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from qrkit.reading import Span

from ..neural.spans import whole_words

_ARTICLE = re.compile(r"(?i)\b(the|an?) $")


class Mentions(NamedTuple):
    name: Span
    """The mention that names the world best."""
    spans: tuple[Span, ...]


def _runs(text: str, spans: Sequence[Span], chosen: Sequence[bool], weights: Sequence[float]) -> dict[Span, float]:
    """Each run of chosen tokens, with the sum of its weights."""
    found = {}
    for is_chosen, group in groupby(range(len(spans)), lambda n: chosen[n] and spans[n] != (0, 0)):
        run = list(group)
        if is_chosen and (span := whole_words(text, spans[run[0]][0], spans[run[-1]][1])):
            found[span] = sum(weights[n] for n in run)
    return found


def world_mentions(
    text: str, spans: Sequence[Span], tags: Sequence[Sequence[float]], world: int, needed: bool
) -> Mentions | None:
    """`tags` holds each token's probabilities of no world and of each. A `needed` world gets its best guess."""
    share = [row[1 + world] if span != (0, 0) else 0.0 for row, span in zip(tags, spans, strict=False)]
    runs = _runs(text, spans, [row[1 + world] == max(row[1:]) and row[0] < 0.6 for row in tags], share)
    if not runs and needed:
        runs = _runs(text, spans, [value >= max(share) / 2 for value in share], share)
    if not runs:
        return None
    widened = {(_with_article(text, start), end): weight for (start, end), weight in runs.items()}
    # A longer mention says more, and of two alike the first is the one that introduces the world.
    name = max(widened, key=lambda span: min(widened[span], 3.5) - span[0] / len(text))
    return Mentions(name, tuple(widened))


def _with_article(text: str, start: int) -> int:
    article = _ARTICLE.search(text, max(0, start - 4), start)
    return article.start() if article else start


def cue_phrase(text: str, spans: Sequence[Span], shares: Sequence[float]) -> str | None:
    """The words that most likely express a property."""
    runs = _runs(text, spans, [share > 0.3 for share in shares], shares)
    return text[slice(*max(runs, key=runs.__getitem__))] if runs else None
