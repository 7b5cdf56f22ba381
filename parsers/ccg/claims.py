"""Parsing a question under one guess at its worlds, into what it tells and what it asks."""

from collections.abc import Sequence
from typing import NamedTuple

from qrkit.reading import Span

from . import chart
from .chart import Constituent
from .lexicon import WORDS, Entry, Lexicon
from .question import Question
from .semantics import ASKED, Grade
from .tokens import Token
from .worlds import Pair, chunks, world_of

OTHER = {"world1": "world2", "world2": "world1"}


class Parse(NamedTuple):
    parts: list[Constituent]
    traits: list[Grade]
    """Claims made in passing, as in "the rough road"."""
    mentions: list[tuple[str, Span]]


class Claims(NamedTuple):
    score: float
    told: list[Grade]
    asked: list[Grade]
    """One for each option."""
    mentions: list[tuple[str, Span]]


def parse(
    tokens: Sequence[Token], lexicon: Lexicon, pair: Pair | None, breaks: set[int], slot: int | None = None
) -> Parse:
    """The token at `slot` stands for the world asked about."""
    entries = lexicon.entries(tokens)
    traits, mentions = [], []
    for chunk in chunks(tokens, entries, breaks) if pair else []:
        if pair and (world := world_of(chunk.stems, pair)):
            inside = [entry for entry in entries if chunk.start <= entry.start < chunk.end]
            traits += [entry.meaning._replace(world=world) for entry in inside if entry.category == "A"]
            entries = [entry for entry in entries if entry not in inside]
            start = chunk.start - (chunk.start > 0 and tokens[chunk.start - 1].word in WORDS["determiner"])
            entries.append(Entry(start, chunk.end, "PP" if chunk.preposition else "NP", world))
            mentions.append((world, (tokens[start].start, tokens[chunk.end - 1].end)))
    if slot is not None:
        entries += [Entry(slot, slot + 1, "NP", ASKED), Entry(slot, slot + 1, "PP", ASKED)]
    return Parse(chart.parse(tokens, entries), traits, mentions)


def _placed(grade: Grade) -> Grade:
    """ "It is faster than on the rug" speaks of the other world."""
    return grade._replace(world=OTHER.get(grade.than)) if grade.world is None and grade.than else grade


def _resolved(part: Constituent, found: Parse) -> Grade:
    """In "the rug is rougher than the floor, so it is warmer", "it" is the subject of the comparison before."""
    grade = _placed(part.meaning)
    earlier = [other.meaning for other in found.parts if other.end <= part.start]
    if grade.world is None and earlier and earlier[-1].than:
        return grade._replace(world=earlier[-1].world)
    return grade


def _told(found: Parse, asked: Constituent) -> list[Grade]:
    grades = [_placed(part.meaning) for part in found.parts if part is not asked] + found.traits
    return [grade for grade in grades if grade.degree != "equal"]


def _score(found: Parse) -> float:
    return sum(part.score for part in found.parts)


def asking_for_a_world(question: Question, lexicon: Lexicon, pair: Pair) -> Claims | None:
    """ "Which is rougher?", with or without the worlds as options."""
    tokens, slot = list(question.stem), question.question_word
    if slot is None:
        slot = question.slot
        tokens.insert(slot, Token("_", "_", 0, 0))
    found = parse(tokens, lexicon, pair, set(), slot)
    asked = next((part for part in found.parts if ASKED in (part.meaning.world, part.meaning.than)), None)
    if asked is None or asked.meaning.degree == "equal":
        return None
    grade = asked.meaning if asked.meaning.world == ASKED else asked.meaning.flipped()
    told, mentions = _told(found, asked), found.mentions
    for world, option in zip(OTHER, question.options, strict=False):
        described = parse(option, lexicon, None, {0})
        told += [part.meaning._replace(world=world) for part in described.parts]
    return Claims(_score(found), told, [grade._replace(world=world, than=None) for world in OTHER], mentions)


def with_each_option(question: Question, lexicon: Lexicon, pair: Pair | None) -> Claims | None:
    """Options that say which way, or are whole claims: each is parsed in its place in the stem."""
    asked, told, score = [], [], 0.0
    for option in question.options:
        start, end = question.slot, question.slot + len(option)
        found = parse([*question.stem[:start], *option, *question.stem[start:]], lexicon, pair, {start, end})
        touching = [part for part in found.parts if part.start < end and part.end > start]
        if not touching:
            return None
        part = max(touching, key=lambda part: part.score)
        asked.append(_resolved(part, found))
        told.append(_told(found, part))
        score += _score(found) / len(question.options)
    return Claims(score, [grade for grade in told[0] if all(grade in other for other in told)], asked, found.mentions)


def claiming(question: Question, lexicon: Lexicon, pair: Pair | None) -> Claims | None:
    """Yes or no, and "what happens to ...?". The options are the claim and its opposite."""
    words = [token.word for token in question.stem]
    tokens = list(question.stem)
    if question.kind == "how" and "or" in words[question.asked.start : question.asked.stop]:
        last_or = max(n for n in question.asked if words[n] == "or")
        tokens[last_or : question.slot] = [Token("_", "_", 0, 0)] * (question.slot - last_or)
    found = parse(tokens, lexicon, pair, set())
    # "If the floor is rougher, what happens to speed?" and "What happens to speed if ...?"
    openers = WORDS["auxiliary"] | {"what", "how"}
    opening = [n for n in question.asked if words[n] in openers and (n == question.asked.start or words[n - 1] == ",")]
    begins = question.question_word if question.question_word is not None else (opening or [question.asked.start])[-1]
    asked = next((part for part in found.parts if begins < part.end <= question.asked.stop), None)
    if asked is None or asked.meaning.degree == "equal":
        return None
    grade = _resolved(asked, found)
    return Claims(_score(found), _told(found, asked), [grade, grade.flipped()], found.mentions)
