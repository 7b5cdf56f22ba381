"""Finding the options of a question, however they were typed."""

import re
from typing import NamedTuple

from qrkit.reading import Span

# In order of trust. "A." and "1." also end sentences, so they are held to more.
_MARKERS = [
    (r"\(\s?{}\s?\)[.:]?", False),
    (r"\[{}\]", False),
    (r"(?<![^\s?:,;.]){}\)", False),
    (r"(?m:^)[ \t]*{}(?:[.:]| [-–])(?=\s)", False),
    (r"(?<![^\s?]){}[.:](?=\s)", True),
]
_TRAILER = re.compile(r"(?:[\s,;.?!]|(?<=[\s,])or$|(?<=[\s,])or(?=\s))*\Z", re.IGNORECASE)
_LINE = re.compile(r"^[ \t]*(?:[-*•–][ \t]+)?(\S.*)$", re.MULTILINE)


class Layout(NamedTuple):
    """The stem is the text before `stem_end`. Options are spans of the same text."""

    stem_end: int
    options: tuple[Span, ...] = ()
    lettered: bool = False


def find_options(text: str) -> Layout:
    for pattern, doubtful in _MARKERS:
        for labels in ("ABCDEFGH", "abcdefgh", "12345678"):
            if layout := _marked(text, pattern, labels, doubtful):
                return layout
    return _one_a_line(text) or Layout(len(text))


def _trimmed(text: str, start: int, end: int) -> Span:
    option = text[start:end].rstrip()
    tail = max(0, len(option) - 20)
    trailer = _TRAILER.search(option, tail)
    return start + len(option) - len(option.lstrip()), start + (trailer.start() if trailer else len(option))


def _marked(text: str, pattern: str, labels: str, doubtful: bool) -> Layout | None:
    """The last run of markers: a story may itself mention "ramp (A)" and "ramp (B)"."""
    found = [list(re.finditer(pattern.format(label), text)) for label in labels]
    first = [marker for marker in found[0] if found[1] and marker.end() <= found[1][-1].start()]
    if not first:
        return None
    markers = [first[-1]]
    for candidates in found[1:]:
        if not (following := next((match for match in candidates if match.start() >= markers[-1].end()), None)):
            break
        markers.append(following)
    ends = [marker.start() for marker in markers[1:]] + [len(text)]
    spans = tuple(_trimmed(text, marker.end(), end) for marker, end in zip(markers, ends, strict=True))
    if not text[: markers[0].start()].strip() or any(start >= end for start, end in spans):
        return None
    if any(re.search(r"[.?!]\s+\S", text[start:end]) for start, end in (spans if doubtful else ())):
        return None
    if re.search(r"[.!]\s+(Which|What|Who|Where|Will|Is|Does)\b.*\?", text[markers[-1].start() :]):
        return None  # the question comes after the markers, so they label things in the story
    return Layout(markers[0].start(), spans, lettered=True)


def _one_a_line(text: str) -> Layout | None:
    lines = list(_LINE.finditer(text))
    asking = [number for number, line in enumerate(lines) if line[1].rstrip().endswith(("?", ":"))]
    options = lines[asking[-1] + 1 :] if asking else []
    if not 2 <= len(options) <= 4 or any(line[1].rstrip().endswith(".") for line in options):
        return None
    return Layout(options[0].start(), tuple(_trimmed(text, *line.span(1)) for line in options))
