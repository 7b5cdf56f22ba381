"""`qrkit train` for the prose reader."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from qrkit import QrkitError
from qrkit.reading import Training

from ..neural import training
from ..neural.spans import tokens_within
from ..neural.training import binary_loss
from .examples import End, Sentence, Wordings, generate, read_examples
from .model import (
    BEGINS,
    DIFFERENT,
    INSIDE,
    OPPOSITE,
    OUTSIDE,
    SAME,
    Network,
    Output,
    Text,
    link_probe,
    phrase_probe,
    sign_logit,
)

EPOCHS = 3
LEARNING_RATE = 1e-3
BATCH = 12
ANCHORS_PER_THEORY = 12


class _Pair(NamedTuple):
    first: End
    second: End
    linked: bool
    forward: bool


class _Target(NamedTuple):
    text: Text
    sentence: Sentence | None
    pairs: list[_Pair]
    relations: list[int]


def train(job: Training) -> None:
    sentences, wordings = read_examples(job.files)
    if not sentences:
        raise QrkitError("there are no rows to train on")
    epochs, generated = job.epochs or EPOCHS, len(sentences) // 10 if job.generated is None else job.generated
    settings = {"epochs": epochs, "learning_rate": job.learning_rate or LEARNING_RATE, "generated": generated}
    network, record = training.begin(job, "prose", Network, settings)
    rng, batches = random.Random(job.seed), []
    for _ in range(epochs):
        targets = [_sentence_target(network, s, rng) for s in [*sentences, *generate(wordings, generated, rng)]]
        targets += [target for words in wordings for target in _phrase_targets(network, words, rng)]
        batches += training.shuffled_batches(targets, lambda target: len(target.text.packed.ids), BATCH, rng)
    training.fit(network, batches, partial(_loss, network), job, record)
    training.finish(job, record, network)


def _sentence_target(network: Network, sentence: Sentence, rng: random.Random) -> _Target:
    ends = sorted(dict.fromkeys(end for link in sentence.links for end in link), key=lambda end: end.span or (0, 0))
    pairs = [
        _Pair(a, b, (a, b) in sentence.links or (b, a) in sentence.links, (a, b) in sentence.links)
        for a, b in combinations(ends, 2)
    ]
    if not ends and len(words := sentence.text.strip(".").split()) > 5 and rng.random() < 0.5:
        first, second = sorted(
            rng.sample(range(0, len(words) - 1, 2), 2)
        )  # phrases that the tagger might take by mistake
        first_end, second_end = (End(" ".join(words[n : n + 2]), True, None) for n in (first, second))
        pairs = [_Pair(first_end, second_end, False, False)]

    def wording(end: End) -> str:
        return sentence.text[slice(*end.span)] if end.span and rng.random() < 0.6 else end.phrase

    return _Target(
        network.pack(sentence.text, [link_probe(wording(p.first), wording(p.second)) for p in pairs]),
        sentence,
        pairs,
        [],
    )


def _phrase_targets(network: Network, words: Wordings, rng: random.Random) -> Iterator[_Target]:
    phrases = [(name, phrase, sign) for name, listed in words.items() for phrase, sign in listed.items()]
    for name, phrase, sign in rng.sample(phrases, min(ANCHORS_PER_THEORY, len(phrases))):
        others = [other for other in rng.sample(phrases, len(phrases)) if other[1] != phrase]
        chosen = [other for other in others if other[0] == name][:3] + [other for other in others if other[0] != name][
            :6
        ]
        relations = [DIFFERENT if owner != name else SAME if way == sign else OPPOSITE for owner, _, way in chosen]
        if chosen:
            yield _Target(
                network.pack(phrase_probe(phrase), [phrase_probe(other[1]) for other in chosen]), None, [], relations
            )


def _loss(network: Network, targets: Sequence[_Target]) -> Tensor:
    outputs = network([target.text for target in targets])
    terms = [term for target, output in zip(targets, outputs, strict=True) for term in _lessons(target, output)]
    return torch.stack(terms).sum() / len(targets)


def _lessons(target: _Target, output: Output) -> Iterator[Tensor]:
    device = output.tags.device
    if target.sentence is None:
        yield 0.4 * functional.cross_entropy(
            output.relation, torch.tensor(target.relations, device=device), reduction="sum"
        )
        return
    ends = [end for link in target.sentence.links for end in link]
    tokens = {end: tokens_within(target.text.spans, *end.span) if end.span else [] for end in ends}
    if all(tokens.values()):
        tags = [OUTSIDE] * len(target.text.spans)
        for end, inside in tokens.items():
            tags[inside[0] : inside[-1] + 1] = [BEGINS] + [INSIDE] * (inside[-1] - inside[0])
            yield 0.3 * binary_loss(output.more[inside].mean(), end.more)
        weight = 0.2 if target.sentence.careful else 0.12
        yield weight * functional.cross_entropy(output.tags, torch.tensor(tags, device=device), reduction="sum")
    for probe, (first, second, linked, forward) in enumerate(target.pairs):
        yield 0.6 * binary_loss(output.linked[probe], linked)
        if linked:
            yield binary_loss(sign_logit(output, probe, tokens[first], tokens[second]), first.more == second.more)
            yield (0.4 if target.sentence.careful else 0.05) * binary_loss(output.forward[probe], forward)
