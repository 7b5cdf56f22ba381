"""QuaRel's baselines that learn nothing from its questions.

The paper searched a web corpus. The closest to hand is the science prose of QuaRTz's and WIQA's training sets and of ours.
"""

import math
import random
from collections import defaultdict
from itertools import product
from statistics import fmean

from qrkit.parsers.ccg.lexicon import is_grammatical
from qrkit.parsers.ccg.tokens import tokenize
from rank_bm25 import BM25Okapi

from . import quarel
from .setup import Figures, Setup

LONGEST_NGRAM = 3


def content(text: str) -> list[str]:
    return [token.stem for token in tokenize(text) if not is_grammatical(token)]


def corpus(setup: Setup) -> list[list[str]]:
    sentences = {row.fields["para"] for row in setup.rows("quartz/train.jsonl")}
    sentences |= {step for row in setup.rows("wiqa/graphs-train.jsonl") for step in row.fields["steps"]}
    sentences |= {
        sentence["text"] for row in setup.rows("domains/prose-train.jsonl") for sentence in row.fields["sentences"]
    }
    return [content(sentence) for sentence in sorted(sentences)]


def _better(scores: list[float]) -> int | None:
    return None if scores[0] == scores[1] else scores.index(max(scores))


def guess(setup: Setup) -> Figures:
    rows, rng = setup.rows("quarel/dev.jsonl"), random.Random(setup.seed)
    return quarel.of_choices(rows, [rng.randrange(2) for _ in rows])


def retrieval(setup: Setup) -> Figures:
    """The option with the best hit for the story and itself. A hit must share a content word with both."""
    rows, sentences = setup.rows("quarel/dev.jsonl"), corpus(setup)
    index = BM25Okapi(sentences)

    def best_hit(story: list[str], option: list[str]) -> float:
        hits = [n for n, sentence in enumerate(sentences) if set(sentence) & set(option) and set(sentence) & set(story)]
        return max(index.get_batch_scores(story + option, hits), default=0.0)

    questions = [quarel.parts(row.question()) for row in rows]
    choices = [
        _better([best_hit(content(story), content(option)) for option in options]) for story, options in questions
    ]
    return quarel.of_choices(rows, choices) | {"substitute": f"a corpus of {len(sentences):,} science sentences"}


def _ngrams(stems: list[str]) -> set[tuple[str, ...]]:
    return {
        tuple(stems[start : start + size])
        for size in range(1, LONGEST_NGRAM + 1)
        for start in range(len(stems) - size + 1)
    }


def mutual_information(setup: Setup) -> Figures:
    """The option whose n-grams have the highest mean pointwise mutual information with the story's."""
    rows, sentences = setup.rows("quarel/dev.jsonl"), corpus(setup)
    places: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for number, sentence in enumerate(sentences):
        for ngram in _ngrams(sentence):
            places[ngram].add(number)

    def information(first: set[int], second: set[int]) -> float:
        return math.log(len(both) * len(sentences) / len(first) / len(second)) if (both := first & second) else 0.0

    def mean(story: str, option: str) -> float:
        pairs = product(*(sorted(_ngrams(content(text))) for text in (story, option)))
        return fmean([information(places[a], places[b]) for a, b in pairs] or [0.0])

    questions = [quarel.parts(row.question()) for row in rows]
    choices = [_better([mean(story, option) for option in options]) for story, options in questions]
    return quarel.of_choices(rows, choices) | {"substitute": f"a corpus of {len(sentences):,} science sentences"}
