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


_AUXILIARY = (
    r"(?:is|are|was|were|will|wo|would|does|do|did|has|have|had|can|could|should|shall|am|must|might|may)(?:n['’]?t)?"
)
_OPENS_A_CLAUSE = r"(?:^|[,;:–—] ?| - |\b(?:so|then|and|but) )"
_WHICH_WAY = re.compile(
    rf"{_OPENS_A_CLAUSE}(?:what|how|which way|in which)\b|\b(?:what|how|which way)(?:['’]?s| happen| effect| {_AUXILIARY}\b)"
    r"|\b(?:which way|direction of)\b|(?:^|, )effect on\b"
    r"|\bor(?! not\b| no\b)(?: [\w'’-]+){1,4}\W*$|\b(?:\w+er|more|less|up|down|rise|fall|increase|decrease) or (?!not\b)"
)
_CLAIMS = re.compile(
    rf"{_OPENS_A_CLAUSE}{_AUXILIARY} |\b(?:right|correct|true|agree|yes|no|not)\W*$|\b(?:true or false|whether|is it true)\b"
)


def asks_yes_or_no(text: str) -> bool:
    """Of a question about one world: it makes a claim, and does not ask "how ...?" or "more or less?"."""
    sentences = re.split(r"(?<=[.?!])\s+", text.casefold().strip())
    asking = [sentence for sentence in sentences if sentence.endswith("?")] or sentences
    if re.search(r"\b(?:true or false|yes or no)\b", text, re.IGNORECASE):
        return True
    if any(_WHICH_WAY.search(sentence) for sentence in asking[-2:]):
        return False
    return any(_CLAIMS.search(sentence) for sentence in asking) or not re.search(
        r"\b(?:what|how|describe|predict|compare)\b", asking[-1]
    )
