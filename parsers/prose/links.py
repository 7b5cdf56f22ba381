"""The links that sentences state, between their own phrases."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from networkx.utils import UnionFind

from qrkit import QrkitError

from ..neural.spans import whole_words
from .model import BEGINS, INSIDE, OUTSIDE, Network, Output, Text, link_probe, sign_logit

LONGEST_SENTENCE = 300
MOST_PHRASES = 6

_LOOSE_ENDS = re.compile(r"^(?:(?:of|the|in|to|and|a|an) )+|(?: (?:of|the|in|to|and|a|an|is|are))+$")


class Stated(NamedTuple):
    sentence: str
    cause: str
    effect: str
    positive: bool
    confidence: float


class _Phrase(NamedTuple):
    text: str
    tokens: list[int]
    weight: float


def stated_links(network: Network, sentences: Sequence[str], insist: bool) -> list[Stated]:
    """With `insist`, the sentences were offered as a rule, so a doubtful link is better than none."""
    texts = [network.pack(sentence) for sentence in sentences]
    for sentence, text in zip(sentences, texts, strict=True):
        if len(text.spans) > LONGEST_SENTENCE:
            raise QrkitError(f"the sentence “{sentence[:40]}…” is too long: the limit is {LONGEST_SENTENCE} tokens")
    tagged = list(zip(sentences, texts, network.read(texts), strict=True))
    for in_phrase, linked in [(0.5, 0.5), *([(0.5, 0.05), (0.2, 0.05), (0.05, 0.05), (0.01, 0.05)] if insist else [])]:
        found = _judged(network, [(s, _phrases(s, text, output, in_phrase)) for s, text, output in tagged])
        if kept := [link for link in found if link.confidence > linked]:
            return _without_triangles(kept) if linked == 0.5 else [max(kept, key=lambda link: link.confidence)]
    return []


def _without_triangles(links: list[Stated]) -> list[Stated]:
    """Of "A raises B, which lowers C", the link from A to C is only the other two together."""
    joined: UnionFind[tuple[str, str]] = UnionFind()
    kept = set()
    for link in sorted(links, key=lambda link: -link.confidence):
        ends = [(link.sentence, phrase) for phrase in (link.cause, link.effect)]
        if joined[ends[0]] != joined[ends[1]]:
            joined.union(*ends)
            kept.add(link)
    return [link for link in links if link in kept]


def _phrases(sentence: str, text: Text, output: Output, threshold: float) -> list[_Phrase]:
    tags = output.tags.softmax(1).tolist()
    runs: list[list[int]] = []
    for index, (start, _) in enumerate(text.spans[1:-1], 1):
        if 1 - tags[index][OUTSIDE] > threshold:
            begins = tags[index][BEGINS] > tags[index][INSIDE] and not sentence[start - 1 : start].isalnum()
            if begins or not runs or runs[-1][-1] != index - 1:
                runs.append([])
            runs[-1].append(index)
    phrases: dict[str, _Phrase] = {}
    for run in runs:
        if span := whole_words(sentence, text.spans[run[0]][0], text.spans[run[-1]][1]):
            words = _LOOSE_ENDS.sub("", sentence[slice(*span)]) or sentence[slice(*span)]
            phrases.setdefault(words.casefold(), _Phrase(words, run, max(1 - tags[index][OUTSIDE] for index in run)))
    return sorted(sorted(phrases.values(), key=lambda phrase: -phrase.weight)[:MOST_PHRASES], key=lambda p: p.tokens)


def _judged(network: Network, sentences: Sequence[tuple[str, list[_Phrase]]]) -> list[Stated]:
    paired = [(sentence, list(combinations(phrases, 2))) for sentence, phrases in sentences if len(phrases) > 1]
    texts = [network.pack(sentence, [link_probe(a.text, b.text) for a, b in pairs]) for sentence, pairs in paired]
    links = []
    for (sentence, pairs), output in zip(paired, network.read(texts), strict=True):
        for probe, (first, second) in enumerate(pairs):
            cause, effect = (first, second) if output.forward[probe] > 0 else (second, first)
            positive = bool(sign_logit(output, probe, first.tokens, second.tokens) > 0)
            links.append(Stated(sentence, cause.text, effect.text, positive, float(output.linked[probe].sigmoid())))
    return links
