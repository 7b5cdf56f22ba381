"""Finding the two things that a question compares."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from .lexicon import WORDS, Entry, is_grammatical, is_verb
from .tokens import Token

_THAN = {"than", "then", "as", "compared", "versus", "unlike", "opposed"}
_PLACES = {"on", "over", "across", "in", "through", "along", "onto", "into"}


class Chunk(NamedTuple):
    """A run of content words: tokens `start` to `end`."""

    start: int
    end: int
    stems: frozenset[str]
    preposition: str | None


class Pair(NamedTuple):
    score: float
    first: frozenset[str]
    second: frozenset[str]


def chunks(tokens: Sequence[Token], entries: Sequence[Entry], breaks: set[int]) -> list[Chunk]:
    """`breaks` are positions that no chunk runs across."""
    lexical = {position for entry in entries for position in range(entry.start, entry.end)}
    graded = {entry.start for entry in entries if entry.category in ("A", "N") and entry.end == entry.start + 1}
    content = [_names_a_thing(tokens, n, breaks) and n not in lexical for n in range(len(tokens))]
    for n in reversed(range(len(tokens) - 1)):  # "the rough road"
        opens = n in breaks or n == 0 or tokens[n - 1].word in WORDS["determiner"] | _PLACES | {"'s"}
        content[n] |= n in graded and opens and n + 1 not in breaks and (content[n + 1] or tokens[n + 1].word == "one")
    found, start = [], None
    for n in range(len(tokens) + 1):
        if start is not None and (n == len(tokens) or not content[n] or n in breaks or _ends_name(tokens, n)):
            stems = frozenset(token.stem for token in tokens[start:n] if token.word != "'s")
            found.append(Chunk(start, n, stems, _preposition(tokens, start)))
            start = None
        if start is None and n < len(tokens) and content[n] and tokens[n].word != "'s":
            start = n
    return found


def _names_a_thing(tokens: Sequence[Token], n: int, breaks: set[int]) -> bool:
    token = tokens[n]
    if n and token.capital and len(token.word) == 1 and token.word != "i" and tokens[n - 1].word.isalpha():
        return n not in breaks  # "ramp A"
    after_determiner = n > 0 and tokens[n - 1].word in WORDS["determiner"]
    return not is_grammatical(token) and (after_determiner or not (is_verb(token) or token.word.endswith("ely")))


def _ends_name(tokens: Sequence[Token], n: int) -> bool:
    """After a name that has no article comes a verb, as in "Ashby buries"."""
    named = tokens[n - 1].capital and (n < 2 or tokens[n - 2].word not in WORDS["determiner"])
    return named and not tokens[n].capital and tokens[n].word.endswith(("s", "ed")) and tokens[n].word != "'s"


def _preposition(tokens: Sequence[Token], start: int) -> str | None:
    before = start - 1 - (start > 0 and tokens[start - 1].word in WORDS["determiner"])
    return tokens[before].word if before >= 0 and tokens[before].word in WORDS["preposition"] else None


def world_of(stems: frozenset[str], pair: Pair) -> str | None:
    """The world that shares more of its words with a chunk."""
    own = [len(stems & (pair.first - pair.second)), len(stems & (pair.second - pair.first))]
    if own[0] != own[1]:
        return "world1" if own[0] > own[1] else "world2"
    if stems == pair.first or stems == pair.second:  # "road", beside "icy road"
        return "world1" if stems == pair.first else "world2"
    return None


def likely_pairs(tokens: Sequence[Token], found: Sequence[Chunk], asked_from: int) -> list[Pair]:
    """Pairs of chunks that look like parallel things, best first. The question proper starts at `asked_from`."""
    scores: dict[frozenset[frozenset[str]], Pair] = {}
    for a, b in combinations(found[:40], 2):
        if a.stems != b.stems:
            pair = Pair(_parallelism(tokens, a, b), a.stems, b.stems)
            key = frozenset([a.stems, b.stems])
            scores[key] = max(pair, scores.get(key, pair), key=lambda pair: pair.score)
    ranked = []
    for pair in scores.values():
        asked = {world_of(chunk.stems, pair) for chunk in found if chunk.start >= asked_from} - {None}
        told = {world_of(chunk.stems, pair) for chunk in found if chunk.start < asked_from} - {None}
        if pair.score > 0:
            ranked.append(pair._replace(score=pair.score + 2 * bool(asked & told) + (len(told) == 2)))
    return sorted(ranked, key=lambda pair: -pair.score)


def _parallelism(tokens: Sequence[Token], a: Chunk, b: Chunk) -> float:
    between = [token.word for token in tokens[a.end : b.start]]
    bare = [word for word in between if word not in WORDS["determiner"] and word not in WORDS["preposition"]]
    score = 0.0
    if _THAN & set(bare[-4:]) and not {".", "?"} & set(between):
        score += 2.5 if "than" in bare[-4:] else 1
    if bare in (["and"], ["or"]):
        score += 2
    if a.stems & b.stems:
        score += 2.5 if a.stems - b.stems and b.stems - a.stems else -1
    if a.preposition in _PLACES and b.preposition in _PLACES:
        score += 2.5 if a.preposition == b.preposition else 1.5
    elif bool(a.preposition) != bool(b.preposition):
        score -= 0.7
    if all(tokens[c.start].capital for c in (a, b)):
        score += 1.5
    elif all(tokens[c.start - 1].word in WORDS["determiner"] for c in (a, b)):
        score += 0.5
    return score
