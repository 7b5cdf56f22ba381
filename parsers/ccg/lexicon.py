"""Lexical entries: the general ones from `lexicon.toml`, and those that a theory's words give."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from qrkit import Theory
from qrkit.names import spoken

from .categories import Category, category
from .semantics import TERMS, Grade, Sense
from .tokens import Token, stem, tokenize

_DATA = tomllib.loads((Path(__file__).parent / "lexicon.toml").read_text(encoding="utf-8"))


def _listed(text: str) -> list[str]:
    return [phrase.strip() for phrase in text.split(",")]


COSTS: dict[str, float] = _DATA["costs"]
WORDS = {kind: frozenset(_listed(text)) for kind, text in _DATA["words"].items()}
_VERB_STEMS = {stem(verb) for verb in WORDS["verb"]}
_CLOSED = frozenset(COSTS).union(*(words for kind, words in WORDS.items() if kind not in {"verb", "change"}))


class Entry(NamedTuple):
    """A lexical entry over tokens `start` to `end`."""

    start: int
    end: int
    category: Category
    meaning: Any
    cost: float = 0


def is_grammatical(token: Token) -> bool:
    return token.word in _CLOSED or token.word.startswith("_")


def is_verb(token: Token) -> bool:
    return token.stem in _VERB_STEMS


def _general() -> dict[tuple[str, ...], list[tuple[Category, Any, float]]]:
    entries = defaultdict(list)
    for entry in _DATA["entry"]:
        for phrase in _listed(entry["words"]):
            for text, cost in entry["categories"].items():
                entries[tuple(phrase.split())].append((category(text), TERMS[entry["term"]], cost))
    return dict(entries)


_GENERAL = _general()


def _plain_forms(comparative: str) -> set[str]:
    """`hotter` gives `hot`, `heavier` gives `heavy`, `wider` gives `wide`; the wrong guesses are no words."""
    root = comparative[:-2]
    if root in {"farth", "furth"}:
        return {"far"}
    if root.endswith("i"):
        return {root[:-1] + "y"}
    return {root, root[:-1]} if root[-1] == root[-2] else {root, root + "e"}


class Lexicon:
    def __init__(self, theory: Theory) -> None:
        # Keyed by stems. A value maps (category, degree) to senses.
        self._phrases: dict[tuple[str, ...], dict[tuple[str, str], list[Sense]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for entry in theory.properties:
            for name in (spoken(entry.name), *entry.names):
                self._add([token.word for token in tokenize(name)], "N", "plain", Sense(entry.name, 1))
            for phrases, sign in ((entry.higher, 1), (entry.lower, -1)):
                for phrase in phrases:
                    self._add_graded([token.word for token in tokenize(phrase)], Sense(entry.name, sign))
        self._add_parts_of_names(theory)
        self._longest = max(map(len, [*self._phrases, *_GENERAL]))

    def _add(self, words: Sequence[str], kind: str, degree: str, sense: Sense) -> None:
        senses = self._phrases[tuple(stem(word) for word in words if word not in WORDS["determiner"])][kind, degree]
        if all(known.property != sense.property for known in senses):
            senses.append(sense)

    def _add_graded(self, words: list[str], sense: Sense) -> None:
        for position in {0, len(words) - 1}:
            if len(words) > 1 and words[position] in {"more", "less", "fewer"}:
                sign = sense.sign if words[position] == "more" else -sense.sign
                self._add(words, "A", "comparative", sense)
                if (rest := tuple(words[:position] + words[position + 1 :])) not in _GENERAL:
                    self._add(rest, "A", "plain", Sense(sense.property, sign))
                return
        graded = next((n for n, word in enumerate(words) if word.endswith("er") and len(word) > 4), None)
        self._add(words, "A", "plain" if graded is None else "comparative", sense)
        if graded is not None:
            before, word, after = words[:graded], words[graded], words[graded + 1 :]
            self._add([*before, word[:-1] + "st", *after], "A", "comparative", sense)
            for plain in _plain_forms(word):
                self._add([*before, plain, *after], "A", "plain", sense)

    def _add_parts_of_names(self, theory: Theory) -> None:
        """`tide_height` can be called "tide" or "height" when no other property has that word."""
        owners = defaultdict(set)
        for entry in theory.properties:
            for token in tokenize(spoken(entry.name)):
                if not is_grammatical(token) and not is_verb(token) and (token.word,) not in _GENERAL:
                    owners[token.stem].add(entry.name)
        for word, names in owners.items():
            if len(names) == 1 and (word,) not in self._phrases and not theory.by_name[min(names)].has_words():
                self._phrases[word,]["N", "plain"].append(Sense(min(names), 1))

    def entries(self, tokens: Sequence[Token]) -> list[Entry]:
        return [entry for start in range(len(tokens)) for entry in self._entries_at(tokens, start)]

    def _entries_at(self, tokens: Sequence[Token], start: int) -> Iterator[Entry]:
        words: tuple[str, ...] = ()
        stems: tuple[str, ...] = ()
        for end, token in enumerate(tokens[start : start + self._longest + 1], start + 1):
            words += (token.word,)
            yield from (Entry(start, end, *general) for general in _GENERAL.get(words, ()))
            if token.word in WORDS["determiner"]:
                if not stems:
                    return
                continue
            stems += (token.stem,)
            for (kind, degree), senses in self._phrases.get(stems, {}).items():
                yield Entry(start, end, kind, Grade(tuple(senses), "plain" if degree == "plain" else "comparative"))
