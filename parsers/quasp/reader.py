"""Reading questions with a trained network."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from qrkit import QrkitError, Reading, Theory
from qrkit.forms import Atom, LogicalForm, Qrel, Qval
from qrkit.reading import Kind, Unread

from ..layout import Layout, asks_yes_or_no, find_options
from ..neural import folders
from ..neural.calibration import calibrated
from ..neural.english import unreadable
from ..neural.packing import by_length
from ..per_theory import PerTheory
from . import beam
from .candidates import Candidates
from .features import LONGEST_QUESTION, Features, featurize, probe_text
from .meanings import Meaning, meanings
from .mentions import cue_phrase, world_mentions
from .model import Evidence, Network
from .productions import MOST_OPTIONS, PRODUCTIONS, Claim, Sketch
from .quantities import with_units

MOST_READINGS = 8
NOTHING_MATCHES = 1e-4


class Prepared(NamedTuple):
    text: str
    layout: Layout
    """With its options in alphabetical order, so that their order in the question cannot matter."""
    names: list[str]
    features: Features


class Understood(NamedTuple):
    readings: Sequence[Reading]
    factors: tuple[float, ...] = ()
    """Before calibration: that the best reading has the right properties, and then the right directions."""


class Reader:
    def __init__(self, network: Network, record: folders.Record) -> None:
        self.network, self.record = network.eval(), record
        self._candidates = PerTheory(lambda theory: Candidates(network.encoder, theory))

    @classmethod
    def load(cls, folder: Path | None, device: str) -> "Reader":
        network, record = folders.open_model(folder, "quasp", Network, device)
        if record.productions != [*map(str, PRODUCTIONS)]:
            raise QrkitError(f"{folder} was trained for another grammar of logical forms")
        return cls(network, record)

    def prepare(self, text: str, theory: Theory, layout: Layout, slots: int | None = None) -> Prepared | Unread:
        if reason := unreadable(text):
            return Unread(reason)
        if not theory.properties:
            return Unread("the theory has no properties")
        if len(layout.options) > MOST_OPTIONS:
            return Unread(f"the question has {len(layout.options)} options; the parser reads up to {MOST_OPTIONS}")
        if (length := len(self.network.encoder.tokenize(text).ids)) > LONGEST_QUESTION:
            return Unread(
                f"the question has {length} tokens; the parser reads up to {LONGEST_QUESTION}, about 300 words"
            )
        layout = layout._replace(options=tuple(sorted(layout.options, key=lambda span: text[slice(*span)].casefold())))
        entries = [theory.properties[index] for index in self._candidates[theory](text)]
        features = featurize(self.network.encoder, text, layout, [*map(probe_text, entries)], slots)
        return Prepared(text, layout, [entry.name for entry in entries], features)

    def evidence(self, questions: Sequence[Prepared | Unread]) -> Iterator[tuple[dict[int, Prepared], Evidence]]:
        """Batches of the questions that can be read, by position, with what the encoder finds in them."""
        ready = [(position, question) for position, question in enumerate(questions) if isinstance(question, Prepared)]
        for indexes in by_length([len(question.features.packed.ids) for _, question in ready]):
            batch = dict(ready[index] for index in indexes)
            yield batch, self.network([question.features for question in batch.values()])

    @torch.inference_mode()
    def understand(self, questions: Sequence[str], theory: Theory) -> list[Understood]:
        prepared = [self.prepare(text, theory, find_options(text)) for text in questions]
        results = {n: Understood(question) for n, question in enumerate(prepared) if isinstance(question, Unread)}
        for batch, evidence in self.evidence(prepared):
            bounds = [question.features.bounds(evidence.told.shape[1]) for question in batch.values()]
            sketches = beam.search(self.network.decoder, evidence, bounds)
            for row, (position, question) in enumerate(batch.items()):
                found = meanings(sketches[row], listed=bool(question.layout.options))
                results[position] = self._understood(question, evidence.of(row), found)
        return [results[position] for position in range(len(questions))]

    def _understood(self, question: Prepared, evidence: Evidence, found: list[Meaning]) -> Understood:
        matches = [float(scores.max().sigmoid()) for scores in (evidence.told, evidence.asked)]
        weaker = matches.index(min(matches))
        cues = evidence.cue[:, weaker].sigmoid().tolist()
        unmatched = cue_phrase(question.text, question.features.spans, cues) if min(matches) < 0.5 else None
        if not found or matches[0] * matches[1] < NOTHING_MATCHES:
            return Understood(
                Unread("this does not compare one property of the theory and ask about another", unmatched)
            )
        best = found[0]
        same_properties = sum(meaning.probability for meaning in found if meaning.properties() == best.properties())
        factors = (matches[0] * matches[1] * same_properties, best.probability / (same_properties or 1))
        confidence = calibrated(factors, self.record.fitted.get("confidence"))
        readings = [
            _reading(
                question,
                evidence,
                meaning.sketch,
                confidence * meaning.probability / (best.probability or 1),
                unmatched,
            )
            for meaning in found[:MOST_READINGS]
        ]
        return Understood(readings, factors)


def _kind(question: Prepared, sketch: Sketch) -> Kind:
    if question.layout.options:
        return "choice"
    if sketch[1][0].worlds != sketch[2][0].worlds:
        return "which"
    return "yesno" if asks_yes_or_no(question.text) else "how"


def _reading(
    question: Prepared, evidence: Evidence, sketch: Sketch, confidence: float, unmatched: str | None
) -> Reading:
    text, spans, kind = question.text, question.layout.options, _kind(question, sketch)
    setup, *options = sketch
    if spans:
        options = [option for _, option in sorted(zip(spans, options, strict=True))]
    elif kind == "how":
        options.sort(reverse=True)
    used = {world for part in sketch for claim in part for world in claim.worlds}
    tags = evidence.mention.softmax(1).tolist()
    mentions = {
        world: found
        for world in sorted(used | {0, 1})
        if (found := world_mentions(text, question.features.spans, tags, world, needed=len(used) > 1))
    }
    order = sorted(
        used | set(mentions), key=lambda world: mentions[world].spans[0][0] if world in mentions else len(text)
    )
    names = {world: f"world{number}" for number, world in enumerate(order, 1)}
    numbers = [claim.number for claim in setup if claim.number >= 0]
    values = (
        dict(zip(numbers, with_units([question.features.numbers[n] for n in numbers]), strict=True)) if numbers else {}
    )

    def atom(claim: Claim) -> Atom:
        name, (world, *other) = question.names[claim.property], (names[world] for world in claim.worlds)
        if claim.kind == "qval":
            return Qval(property=name, value=values.get(claim.number, "high" if claim.sign > 0 else "low"), world=world)
        return Qrel(
            property=name,
            direction="higher" if claim.sign > 0 else "lower",
            world=world,
            other=min(other, default=None),
        )

    return Reading(
        form=LogicalForm(
            setup=tuple(sorted(map(atom, setup), key=lambda atom: atom.world)),
            options=tuple(tuple(map(atom, option)) for option in options),
        ),
        confidence=min(confidence, 1.0),
        kind=kind,
        options=tuple(text[start:end] for start, end in sorted(spans)),
        lettered=question.layout.lettered,
        worlds={names[world]: text[slice(*mentions[world].name)] for world in order if world in mentions},
        spans={names[world]: mentions[world].spans for world in order if world in mentions},
        unmatched=unmatched,
    )
