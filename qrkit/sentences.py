"""Splitting a passage into its sentences or steps, however it was laid out."""

import re
from itertools import pairwise

from .files import plain_newlines

_BULLET = re.compile(r"\s*(?:[-*•–·]|\(?(?:step\s+)?\d{1,3}[.):]|\(?[a-z]\))\s+", re.IGNORECASE)
_INLINE_NUMBER = re.compile(r"(?<=\s)(?=\(?\d{1,2}[.)]\s+[A-Z])")
_ENDS = re.compile(r"""[.!?:]["”’)]*$""")
_UNFINISHED = re.compile(r"(?:,| (?:a|an|the|and|or|of|in|to|by|for|from|with|than|that|as|at|when|if))$")
_BREAK = re.compile(r"""(?<=[.!?])(["”’)]*)\s+(?=\S)""")
_ABBREVIATION = re.compile(r"(?i:\b(?:e\.g|i\.e|vs|mr|mrs|ms|dr|prof|st|fig|approx|cf)\.|\b(?:[a-z]\.){2,})$|^[A-Z]\.$")


def split_sentences(text: str) -> list[str]:
    """A numbered or bulleted item is one unit, however many sentences it has. White space becomes single spaces."""
    units = []
    for block in re.split(r"\n\s*\n", plain_newlines(text.removeprefix("\ufeff"))):
        if re.match(r"\s*\(?1[.)]\s", block):
            block = _INLINE_NUMBER.sub("\n", block)
        for line in _unwrapped([line.strip() for line in block.split("\n") if line.strip()]):
            bullet = _BULLET.match(line)
            units += [line[bullet.end() :]] if bullet else _sentences(line)
    return [" ".join(unit.split()) for unit in units if any(map(str.isalpha, unit))]


def _unwrapped(lines: list[str]) -> list[str]:
    """Join the lines that an editor wrapped, but not those that each hold a step."""
    punctuated = any(_ENDS.search(line) for line in lines)
    flowing = any(_BREAK.search(_BULLET.sub("", line, count=1)) for line in lines)
    joined = lines[:1]
    for before, line in pairwise(lines):
        continues = (
            (punctuated or bool(_BULLET.match(joined[-1]))) if line[0].islower() else flowing and len(before) > 50
        )
        if (continues or _UNFINISHED.search(before)) and not _ENDS.search(before) and not _BULLET.match(line):
            joined[-1] += f" {line}"
        else:
            joined.append(line)
    return joined


def _sentences(line: str) -> list[str]:
    sentences, start = [], 0
    capitalised = not line[0].islower()
    for gap in _BREAK.finditer(line):
        sentence = line[start : gap.end(1)]
        if not _ABBREVIATION.search(sentence[-12:]) and not (capitalised and line[gap.end()].islower()):
            sentences.append(sentence)
            start = gap.end()
    return [*sentences, line[start:]]
