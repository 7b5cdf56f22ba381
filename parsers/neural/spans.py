"""Character spans of words."""

from collections.abc import Sequence

from qrkit.reading import Span


def whole_words(text: str, start: int, end: int) -> Span | None:
    """The span without punctuation at its ends, and with any word that it cuts made whole."""
    while start < end and not text[start].isalnum():
        start += 1
    while end > start and not text[end - 1].isalnum():
        end -= 1
    if start >= end:
        return None
    while start > 0 and text[start - 1].isalnum():
        start -= 1
    while end < len(text) and text[end].isalnum():
        end += 1
    return start, end


def tokens_within(spans: Sequence[Span], start: int, end: int) -> list[int]:
    return [index for index, (a, b) in enumerate(spans) if a < end and b > start]
