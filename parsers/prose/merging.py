"""Gathering the phrases that name one property, or its opposite."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from networkx.utils import UnionFind

from qrkit import Theory
from qrkit.names import spoken

from ..ccg.tokens import stem
from ..neural.shortlist import Shortlist
from .model import DIFFERENT, OPPOSITE, SAME, Network, phrase_probe

COMPARED = 14
MERGE_ABOVE = -1.5
CERTAIN = 20.0
LOOP_COST = 4.0


@dataclass(eq=False)
class Group:
    members: dict[str, int]
    """Each phrase, with 1 if more of it is more of the property and -1 if it is less."""
    known: str | None = None
    """The property of the existing theory that it is."""


def content_words(phrase: str) -> list[str]:
    return [
        word
        for word in re.findall(r"[\w'’]+", phrase)
        if word.casefold() not in {"the", "a", "an", "its", "their", "your"}
    ]


def _key(phrase: str) -> tuple[str, ...]:
    return tuple(sorted(stem(word.casefold()) for word in content_words(phrase) if word != "of"))


def groups_of(network: Network, pairs: Sequence[tuple[str, str]], known: Theory) -> list[Group]:
    """`pairs` are the ends of links, which stay apart. Average linkage: the surest merge comes first."""
    phrases = list(dict.fromkeys(phrase for pair in pairs for phrase in pair))
    groups = [Group({phrase: 1}) for phrase in phrases] + [Group({}, entry.name) for entry in known.properties]
    # Between groups: the log-odds that two members name one property, and that they point the same way.
    votes: dict[Group, dict[Group, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    for first, second, alike, same_way in _comparisons(network, phrases, known):
        votes[groups[first]][groups[second]].append((alike, same_way))
        votes[groups[second]][groups[first]].append((alike, same_way))
    apart = {*pairs, *((effect, cause) for cause, effect in pairs)}
    islands = UnionFind(groups)
    for cause, effect in pairs:
        islands.union(groups[phrases.index(cause)], groups[phrases.index(effect)])
    while True:
        # Most passages give one route between two properties, so a merge that closes a loop needs more evidence.
        scored = [
            (sum(alike for alike, _ in cast) / len(cast) - LOOP_COST * (islands[kept] is islands[gone]), kept, gone)
            for kept, near in votes.items()
            for gone, cast in near.items()
            if gone.known is None and apart.isdisjoint(product(kept.members, gone.members))
        ]
        if not scored or (best := max(scored, key=lambda entry: entry[0]))[0] < MERGE_ABOVE:
            return [group for group in groups if group.members]
        _, kept, gone = best
        sign = 1 if sum(same_way for _, same_way in votes[kept].pop(gone)) >= 0 else -1
        kept.members |= {phrase: way * sign for phrase, way in gone.members.items()}
        gone.members = {}
        islands.union(kept, gone)
        for other, cast in votes.pop(gone).items():
            if other is not kept:
                del votes[other][gone]
                for one, two in ((kept, other), (other, kept)):
                    votes[one][two] += [(alike, same_way * sign) for alike, same_way in cast]


def _comparisons(network: Network, phrases: list[str], known: Theory) -> list[tuple[int, int, float, float]]:
    """Each phrase against the likeliest other phrases and known properties, numbered in that order."""
    wordings = [[phrase] for phrase in phrases] + [[spoken(e.name), *e.names, *e.higher] for e in known.properties]
    exact: dict[tuple[str, ...], dict[int, int]] = defaultdict(dict)
    for index, listed in enumerate(wordings):
        opposites = known.properties[index - len(phrases)].lower if index >= len(phrases) else ()
        for wording, sign in [*product(opposites, [-1]), *product(listed, [1])]:
            exact[_key(wording)][index] = sign
    shortlist = Shortlist(network.encoder, wordings)
    most = COMPARED + 10 * bool(known.properties)
    rivals = [
        [other for other in shortlist.best(phrase, most + 1) if other != index] for index, phrase in enumerate(phrases)
    ]
    texts = [
        network.pack(phrase_probe(phrase), [phrase_probe(", ".join(wordings[other][:2])) for other in others])
        for phrase, others in zip(phrases, rivals, strict=True)
    ]
    found = []
    for index, output in enumerate(network.read(texts)):
        matches = {other: sign for other, sign in exact[_key(phrases[index])].items() if other != index}
        found += [(index, other, CERTAIN, CERTAIN * sign) for other, sign in matches.items()]
        alike = output.relation[:, [SAME, OPPOSITE]].logsumexp(1) - output.relation[:, DIFFERENT]
        same_way = output.relation[:, SAME] - output.relation[:, OPPOSITE]
        found += [
            (index, *vote)
            for vote in zip(rivals[index], alike.tolist(), same_way.tolist(), strict=True)
            if vote[0] not in matches
        ]
    return found
