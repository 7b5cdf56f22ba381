"""The plain wordings of "what if": a condition says what is pushed, and the rest says what to watch."""

from qrkit.reading import Intervention, Unread

from . import chart
from .lexicon import WORDS, Lexicon
from .tokens import Token, tokenize

MOST_WORDS = 80


def _condition(tokens: list[Token]) -> range | None:
    words = [token.word for token in tokens]
    start = next((n for n, word in enumerate(words) if word in WORDS["condition"]), None)
    if start is None:
        return None
    asks = WORDS["auxiliary"] | {"what", "how", "then"}
    ends = (n for n in range(start + 1, len(words)) if words[n] in ".?!" or (words[n] in asks and words[n - 1] == ","))
    return range(start, next(ends, len(words)))


def read_intervention(text: str, lexicon: Lexicon) -> Intervention | Unread:
    tokens = tokenize(text)
    if len(tokens) > MOST_WORDS or (condition := _condition(tokens)) is None:
        return Unread('the rule parser reads short wordings such as "What happens to Y if X rises?"')
    pushes: dict[str, int] = {}
    inside = tokens[condition.start : condition.stop]
    entries = lexicon.entries(inside)
    graded = {(entry.start, entry.end) for entry in entries if entry.category == "A"}
    bare = {(entry.start, entry.end) for entry in entries if entry.category == "N"} - graded
    parts = chart.parse(inside, entries)
    for part in parts:
        if (part.start, part.end) in bare or part.meaning.degree == "equal":
            return Unread(
                f"cannot tell which way “{text[inside[part.start].start : inside[part.end - 1].end]}” is pushed"
            )
        name, sign = part.meaning.senses[0]
        pushes[name] = sign
    if not pushes:
        return Unread("no word of the condition names a property of the theory")
    outside = [*tokens[: condition.start], *tokens[condition.stop :]]
    watched = [part.meaning.senses[0].property for part in chart.parse(outside, lexicon.entries(outside))]
    return Intervention(
        more=tuple(name for name, sign in pushes.items() if sign > 0),
        less=tuple(name for name, sign in pushes.items() if sign < 0),
        on=tuple(dict.fromkeys(name for name in watched if name not in pushes)),
        confidence=0.9 if all(len(part.meaning.senses) == 1 for part in parts) else 0.55,
    )
