"""A question and a theory's properties, packed for the encoder.

Each property is a probe ("more friction, resistance, stickier") followed by one slot token for each option.
A slot sees the story, its probe and its own option, so it can say what that option claims of that property.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from qrkit.reading import Span

from ..layout import Layout
from ..neural.encoder import Encoder
from ..neural.packing import Packed
from ..neural.spans import tokens_within
from .productions import MOST_OPTIONS, Bounds
from .quantities import Number, find_numbers

LONGEST_QUESTION = 400
LONGEST_PROBE = 24
UNLISTED_SLOTS = 3

# Marks: in option k; a word that only option k has; the k-th slot of a question that lists no options.
_IN_OPTION, _ECHOES_OPTION, _UNLISTED = 1, 1 + MOST_OPTIONS, 1 + 2 * MOST_OPTIONS
_WORD = re.compile(r"[^\W_]+")
_FILLER = {"the", "a", "an", "of", "on", "in", "s", "is", "it", "to", "and", "at", "more", "less", "one", "with"}


class Features(NamedTuple):
    packed: Packed
    spans: list[Span]
    """Of the question's tokens, which come first. Those that stand for no text are empty."""
    slots: list[list[int]]
    """For each property, the indexes of its slot tokens."""
    numbers: list[Number]
    number_tokens: list[int]
    options: int

    def bounds(self, width: int) -> Bounds:
        return Bounds(len(self.slots), width, len(self.numbers), self.options or 2, self.options or UNLISTED_SLOTS)


def featurize(encoder: Encoder, text: str, layout: Layout, probes: Sequence[str], slots: int | None = None) -> Features:
    packed, spans = Packed(), [(0, 0)]
    packed.add([encoder.start], 0)
    for part, (start, end) in enumerate([(0, layout.stem_end), *layout.options]):
        tokens, joint = encoder.tokenize(text, start, end), [encoder.alternative] * (part > 1)
        packed.add(joint + tokens.ids, len(spans), part=part, mark=part and _IN_OPTION + part - 1)
        spans += [(0, 0)] * len(joint) + tokens.spans
    packed.add([encoder.end], len(spans))
    spans.append((0, 0))
    for (start, end), option in _echoes(text, layout):
        for index in tokens_within(spans, start, end):
            packed.marks[index] = _ECHOES_OPTION + option
    count, first_mark = (len(layout.options), _IN_OPTION) if layout.options else (slots or UNLISTED_SLOTS, _UNLISTED)
    places = []
    for group, probe in enumerate(probes, 1):
        ids = encoder.tokenize(probe).ids[:LONGEST_PROBE]
        packed.add(ids, len(spans), group)
        places.append(
            [packed.add([encoder.stop], len(spans) + len(ids), group, k + 1, first_mark + k)[0] for k in range(count)]
        )
    numbers = [(number, tokens_within(spans, number.start, number.end)) for number in find_numbers(text)]
    numbers = [(number, inside) for number, inside in numbers if inside]
    return Features(
        packed, spans, places, [n for n, _ in numbers], [inside[-1] for _, inside in numbers], len(layout.options)
    )


def _key(word: str) -> str:
    return word.casefold().removesuffix("s") if len(word) > 3 else word.casefold()


def _echoes(text: str, layout: Layout) -> list[tuple[Span, int]]:
    """The words of the story that just one option repeats."""
    words = [{_key(word) for word in _WORD.findall(text, *span)} - _FILLER for span in layout.options]
    uses = Counter(word for option in words for word in option)
    owner = {word: index for index, option in enumerate(words) for word in option if uses[word] == 1}
    return [
        (match.span(), owner[key])
        for match in _WORD.finditer(text, 0, layout.stem_end)
        if (key := _key(match[0])) in owner
    ]
