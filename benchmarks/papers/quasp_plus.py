"""QuaSP+: a BiLSTM-CRF tags world mentions, which become two fixed tokens before QuaSP parses."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import torch
from qrkit.parsers.neural.packing import padded
from qrkit.parsers.quasp.examples import Example
from torch import Tensor, nn
from torchcrf import CRF

from . import lstm, quarel
from .seq2seq import SWAP, LstmParser, Sample, Seq2Seq
from .setup import Figures, Setup

OUTSIDE, BEGINS, INSIDE = range(3)
# Words that the frozen vectors already know stand for WORLD1 and WORLD2.
TOKENS = ("alpha", "omega")
ALIKE = 0.6

Mention = tuple[int, int]


class Tagger(nn.Module):
    def __init__(self, device: torch.device) -> None:
        super().__init__()
        self.encoder, self.emit, self.crf = (
            lstm.Encoder(device),
            nn.Linear(2 * lstm.HIDDEN, 3),
            CRF(3, batch_first=True),
        )

    def loss(self, items: Sequence[tuple[list[str], list[int]]]) -> Tensor:
        states, present = self.encoder([words for words, _ in items])
        return -self.crf(
            self.emit(states), padded([tags for _, tags in items], OUTSIDE, states.device), present, "mean"
        )

    @torch.no_grad()
    def mentions(self, words: list[str]) -> list[Mention]:
        found: list[Mention] = []
        for position, tag in enumerate(self.crf.decode(self.emit(self.encoder([words])[0]))[0]):
            if tag == INSIDE and found and found[-1][1] == position:
                found[-1] = (found[-1][0], position + 1)
            elif tag != OUTSIDE:
                found.append((position, position + 1))
        return found

    def delexicalised(self, question: str) -> list[str]:
        words = quarel.words(question)
        return replaced(words, grouped(words, self.mentions(words))) if words else []


def grouped(words: list[str], mentions: list[Mention]) -> dict[Mention, int]:
    """Spans that contain one another form groups, and the two with the longest spans are the worlds, the earlier first."""
    text = {mention: " ".join(words[slice(*mention)]) for mention in mentions}
    groups: list[list[Mention]] = []
    for mention in sorted(mentions, key=lambda mention: -len(text[mention])):
        if home := next((group for group in groups if f" {text[mention]} " in f" {text[group[0]]} "), None):
            home.append(mention)
        else:
            groups.append([mention])
    worlds = sorted(groups[:2], key=min)
    found = {mention: world for world, group in enumerate(worlds) for mention in group}
    for mention in (mention for group in groups[2:] for mention in group):
        likeness = [
            max(SequenceMatcher(None, text[mention], text[member]).ratio() for member in group) for group in worlds
        ]
        if max(likeness) > ALIKE:
            found[mention] = likeness.index(max(likeness))
    return found


def replaced(words: list[str], worlds: dict[Mention, int]) -> list[str]:
    words = list(words)
    for (start, end), world in sorted(worlds.items(), reverse=True):
        words[start:end] = [TOKENS[world]]
    return words


def _labelled(example: Example, words: list[str]) -> dict[Mention, int]:
    found: dict[Mention, int] = {}
    phrases = [
        (quarel.words(phrase), int(world[-1]) - 1) for world, listed in example.mentions.items() for phrase in listed
    ]
    for phrase, world in sorted(phrases, key=lambda pair: -len(pair[0])):
        for start in range(len(words)):
            end = start + len(phrase)
            if words[start:end] == phrase and all(end <= a or b <= start for a, b in found):
                found[start, end] = world
    return found


def prepared(setup: Setup, examples: Sequence[Example]) -> tuple[Tagger, list[Sample]]:
    """A trained tagger, and the examples delexicalised by their labels."""
    tagged, samples = [], []
    for example in examples:
        words = quarel.words(example.laid_out()[0])
        worlds, form, tags = _labelled(example, words), example.forms[0], [OUTSIDE] * len(words)
        if worlds and worlds[min(worlds)] == 1:
            worlds, form = {mention: 1 - world for mention, world in worlds.items()}, form.renamed(SWAP)
        for start, end in worlds:
            tags[start:end] = [BEGINS] + [INSIDE] * (end - start - 1)
        tagged.append((words, tags))
        samples.append(Sample(replaced(words, worlds), [form]))
    tagger = Tagger(setup.device)
    lstm.train(tagger, tagged, tagger.loss, setup, epochs=8)
    return tagger, samples


def run(setup: Setup) -> Figures:
    (tagger, samples), model = prepared(setup, quarel.examples(setup)), Seq2Seq(setup.device)
    lstm.train(model, samples, model.loss, setup, epochs=15)
    return quarel.of_parser(setup, LstmParser(model, tagger.delexicalised)) | {"substitute": lstm.SUBSTITUTE}
