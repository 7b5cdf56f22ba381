"""Training examples: labelled passages, QuaRTz's knowledge sentences, and plain sentences made from their phrases."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from qrkit import Theory, rows
from qrkit.forms import Frozen
from qrkit.names import spoken
from qrkit.reading import Span

from ..ccg.tokens import tokenize
from ..neural.quartz import Knowledge


class End(NamedTuple):
    phrase: str
    more: bool
    span: Span | None


class Sentence(NamedTuple):
    text: str
    links: list[tuple[End, End]]
    careful: bool = True
    """Every link is labelled, and its cause comes first."""


Wordings = dict[str, dict[str, int]]
"""The phrases for each property of one theory: 1 for the property, -1 for its opposite."""


class _End(Frozen):
    phrase: str
    direction: Literal["more", "less"]
    property: str
    inverse: bool = False


class _Link(Frozen):
    cause: _End
    effect: _End


class _Sentence(Frozen):
    text: str
    links: list[_Link]


class _Passage(Frozen):
    sentences: list[_Sentence]


def read_examples(paths: Sequence[Path]) -> tuple[list[Sentence], list[Wordings]]:
    sentences: dict[str, Sentence] = {}
    wordings: dict[object, Wordings] = defaultdict(lambda: defaultdict(dict))
    for path in paths:
        find_theory = rows.theory_finder(path, None)
        for row in rows.read_rows(path):
            if "para_anno" in row.fields:
                rule = row.validated(Knowledge)
                cause = End(rule.para_anno.cause_prop, rule.para_anno.cause_dir_sign == "MORE", None)
                effect = End(rule.para_anno.effect_prop, rule.para_anno.effect_dir_sign == "MORE", None)
                sentences.setdefault(
                    rule.para, Sentence(rule.para, [_located(rule.para, cause, effect)], careful=False)
                )
                continue
            words = wordings[row.fields.get("theory") or row.place]
            for sentence in row.validated(_Passage).sentences:
                ends = [end for link in sentence.links for end in (link.cause, link.effect)]
                if missing := [end.phrase for end in ends if end.phrase not in sentence.text]:
                    raise row.error(f"the phrase {missing[0]!r} is not in its sentence")
                placed = [End(end.phrase, end.direction == "more", _find(sentence.text, end.phrase)) for end in ends]
                sentences[sentence.text] = Sentence(sentence.text, list(zip(placed[::2], placed[1::2], strict=True)))
                for end in ends:
                    words[end.property][end.phrase] = -1 if end.inverse else 1
            if row.fields.get("theory"):
                _add_word_lists(words, find_theory(row))
    return list(sentences.values()), list(wordings.values())


def _add_word_lists(words: Wordings, theory: Theory) -> None:
    for entry in theory.properties:
        words[entry.name] |= dict.fromkeys([spoken(entry.name), *entry.names, *entry.higher], 1) | dict.fromkeys(
            entry.lower, -1
        )


def _find(text: str, phrase: str) -> Span:
    match = re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text)
    return match.span() if match else (text.index(phrase), text.index(phrase) + len(phrase))


def _located(text: str, cause: End, effect: End) -> tuple[End, End]:
    """QuaRTz's phrases are often paraphrases. Each gets the stretch of the sentence that best matches it, if one does."""
    tokens = tokenize(text)
    located: list[End] = []
    for end in (cause, effect):
        wanted = [token.stem for token in tokenize(end.phrase) if len(token.word) > 3] or [end.phrase.casefold()]
        taken = (located[0].span if located else None) or (0, 0)
        hits = [n for n, token in enumerate(tokens) if token.stem in wanted]
        windows = [
            (
                len({token.stem for token in tokens[a : b + 1]} & set(wanted)) - 0.15 * (b - a),
                tokens[a].start,
                tokens[b].end,
            )
            for a in hits
            for b in hits
            if 0 <= b - a <= len(end.phrase.split()) + 1 and (tokens[b].end <= taken[0] or tokens[a].start >= taken[1])
        ]
        best = max(windows, key=lambda window: window[0], default=None)
        located.append(end._replace(span=best[1:]) if best and best[0] >= 0.45 * len(wanted) else end)
    return located[0], located[1]


# {a} is the cause and {b} the effect. In "x|y" the first word says more and the second less, of the end named before it.
_TEMPLATES = [
    "As {a} <a increases|decreases>, {b} <b increases|decreases>.",
    "When {a} goes <a up|down>, {b} goes <b up|down>.",
    "{b} <b rises|falls> as {a} <a rises|falls>.",
    "The <a more|less> {a}, the <b more|less> {b}.",
    "The <a greater|smaller> the {a}, the <b higher|lower> the {b}.",
    "<a More|Less> {a} means <b more|less> {b}.",
    "<a Higher|Lower> {a} leads to <b greater|reduced> {b}.",
    "{a} <b increases|reduces> {b}.",
    "{a} <b raises|lowers> {b}.",
    "{b} is <b directly|inversely> proportional to {a}.",
    "{b} is <b boosted|held back> by {a}.",
    "Things with <a more|less> {a} have <b more|less> {b} than others.",
    "<a Increasing|Decreasing> {a} causes <b an increase|a drop> in {b}.",
    "{b} is <b highest|lowest> where {a} is <a highest|lowest>.",
]


def generate(wordings: Sequence[Wordings], count: int, rng: random.Random) -> Iterator[Sentence]:
    names = [[spoken(name) for name in words] for words in wordings if len(words) > 1]
    for _ in range(count if names else 0):
        text, more = rng.choice(_TEMPLATES), {"a": True, "b": True}
        for choice in list(re.finditer(r"<([ab]) (.*?)\|(.*?)>", text)):
            more[choice[1]] = rng.random() < 0.5
            text = text.replace(choice[0], choice[2] if more[choice[1]] else choice[3])
        cause, effect = rng.sample(rng.choice(names), 2)
        if cause not in effect and effect not in cause:
            text = text.format(a=cause, b=effect)
            ends = End(cause, more["a"], _find(text, cause)), End(effect, more["b"], _find(text, effect))
            yield Sentence(text[0].upper() + text[1:], [ends])
