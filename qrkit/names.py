"""How a name is written: in a file or a logical form, and in English."""

import json
import re
from functools import lru_cache

import regex

_BARE = re.compile(r"\w+")
_WORD_BREAK = regex.compile(r"_+|(?<=\p{Ll})(?=\p{Lu}\p{Ll})")


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def written(name: str) -> str:
    """The name as the grammars read it: bare if it can be."""
    return name if _BARE.fullmatch(name) else quoted(name)


@lru_cache(maxsize=4096)
def spoken(name: str) -> str:
    """`tide_height` and `tideHeight` as "tide height"."""
    first, *rest = _WORD_BREAK.split(name)
    return " ".join(" ".join([first, *(word.lower() if word.istitle() else word for word in rest)]).split()) or name
