"""Splitting a question into words that keep their places."""

from functools import lru_cache
from typing import NamedTuple

import regex
import snowballstemmer

_TOKEN = regex.compile(r"_{2,}|\d+(?:[.,]\d+)+|\w+?(?=n['’]t\b)|n['’]t\b|['’]s\b|[^\W_]+|[.?!;,]")
_UNMARKED_NEGATION = regex.compile(r"(?:is|are|was|were|does|do|did|could|would|ca|wo)nt|n['’]t")
_CLIPPED = {"ca": "can", "wo": "will", "’s": "'s"}


class Token(NamedTuple):
    word: str
    stem: str
    start: int
    end: int
    capital: bool = False


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text, start, end):
        word = match[0].casefold()
        word = "not" if _UNMARKED_NEGATION.fullmatch(word) else _CLIPPED.get(word, word)
        if word == "while" and regex.match(r" \w+ing\b", text, pos=match.end()):
            word = "when"  # "while riding" draws no contrast
        tokens.append(Token(word, stem(word), *match.span(), match[0][0].isupper()))
    return tokens
