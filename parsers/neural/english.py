"""Refusing what an English encoder cannot read."""

import re

from .encoder import Encoder

_COMMON = (
    "the of and to that it for on with as at by from this be are is was were which what who whose where when why how "
    "than then more less most will would does do did has have if or but not my our their his her we you they there so "
    "one up down get gets go goes can could should suppose happens higher lower fewer its after about now since"
)
# Words that other European languages have too prove nothing.
_ENGLISH = set(_COMMON.split()) - {
    "on",
    "as",
    "do",
    "has",
    "was",
    "will",
    "or",
    "so",
    "to",
    "for",
    "at",
    "of",
    "is",
    "we",
}


def unreadable(text: str, encoder: Encoder) -> str | None:
    """Why the text is no English question, if that is plain at a glance."""
    words = re.findall(r"[^\W\d_]+", text.casefold())
    if not words:
        return "the question has no words"
    if len(words) < 3 and text.isascii():
        return "this is too short to be a question"
    plain = [
        word for word in words if word in _ENGLISH or word.endswith(("ing", "ness")) or re.search("ght|^wh|^th", word)
    ]
    shared = [word for word in words if word in _COMMON.split()]
    if len(plain) >= len(words) / 40 or len(shared) >= len(words) / 8:
        return None
    # Terse notes have few small words, but the encoder knows nearly all of their words whole.
    if not shared or len(encoder.tokenize(" ".join(words)).ids) > 1.15 * len(words):
        return "this does not look like English, which is the only language that the parser reads"
    return None
