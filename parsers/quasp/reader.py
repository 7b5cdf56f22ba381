"""Reading questions with a trained network."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from qrkit import QrkitError, Theory
from qrkit.reading import Unread

from ..layout import Layout, find_options
from ..neural import folders
from ..neural.calibration import calibrated
from ..neural.english import unreadable
from ..neural.packing import by_length
from ..per_theory import PerTheory
from . import beam
from .candidates import Candidates
from .features import LONGEST_QUESTION, featurize, probe_text
from .meanings import meanings
from .mentions import cue_phrase
from .model import Evidence, Network
from .productions import MOST_OPTIONS, PRODUCTIONS, Sketch
from .readings import Prepared, reading_of
from .views import Understood, View, pooled

MOST_READINGS = 8
FIRST_TRY = 5
SETTLED = 0.6
SURE = 0.8
NOTHING_MATCHES = 1e-5
_NO_COMPARISON = "this does not compare one property of the theory and ask about another"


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

    def prepare(
        self,
        text: str,
        theory: Theory,
        layout: Layout,
        slots: int | None = None,
        probes: int | None = None,
        second: bool = False,
    ) -> Prepared | Unread:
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
        layout = layout._replace(
            options=tuple(sorted(layout.options, key=lambda span: text[slice(*span)].casefold(), reverse=second))
        )
        entries = [theory.properties[index] for index in self._candidates[theory](text)[:probes]]
        features = featurize(
            self.network.encoder, text, layout, [probe_text(entry, second) for entry in entries], slots
        )
        return Prepared(text, layout, [entry.name for entry in entries], features)

    def evidence(self, questions: Sequence[Prepared | Unread]) -> Iterator[tuple[dict[int, Prepared], Evidence]]:
        """Batches of the questions that can be read, by position, with what the encoder finds in them."""
        ready = [(position, question) for position, question in enumerate(questions) if isinstance(question, Prepared)]
        for indexes in by_length([len(question.features.packed.ids) for _, question in ready]):
            batch = dict(ready[index] for index in indexes)
            yield batch, self.network([question.features for question in batch.values()])

    @torch.inference_mode()
    def understand(self, questions: Sequence[str], theory: Theory) -> list[Understood]:
        """Effort follows doubt: a few likely properties, then all, then a second look with the question put another way."""
        few = FIRST_TRY if len(theory.properties) >= 2 * FIRST_TRY else None
        everything = range(len(questions))
        views = self._views(questions, everything, theory, few)
        unsettled = [n for n in everything if few and views[n].readings and pooled([views[n]]).factors[0] < SETTLED]
        views |= self._views(questions, unsettled, theory, None)
        doubtful = [n for n in everything if views[n].readings and math.prod(pooled([views[n]]).factors) < SURE]
        second = self._views(questions, [n for n in doubtful if n not in unsettled], theory, few, second=True)
        second |= self._views(questions, [n for n in doubtful if n in unsettled], theory, None, second=True)
        return [self._calibrated([views[n], *([second[n]] if n in second else [])]) for n in everything]

    def _views(
        self, questions: Sequence[str], chosen: Sequence[int], theory: Theory, probes: int | None, second: bool = False
    ) -> dict[int, View]:
        prepared = [
            self.prepare(questions[n], theory, find_options(questions[n]), None, probes, second) for n in chosen
        ]
        views = {n: View(unread, 0) for n, unread in zip(chosen, prepared, strict=True) if isinstance(unread, Unread)}
        for batch, evidence in self.evidence(prepared):
            bounds = [question.features.bounds(evidence.told.shape[1]) for question in batch.values()]
            sketches = beam.search(self.network.decoder, evidence, bounds)
            for row, (position, question) in enumerate(batch.items()):
                views[chosen[position]] = _view(question, evidence.of(row), sketches[row])
        return views

    def _calibrated(self, views: list[View]) -> Understood:
        if not views[0].readings:
            return Understood(views[0].readings)
        readings, factors = pooled(views)
        if max(view.matches for view in views) < NOTHING_MATCHES:
            return Understood(Unread(_NO_COMPARISON, readings[0].unmatched))
        scale = calibrated(factors, self.record.fitted.get("confidence")) / (readings[0].confidence or 1)
        return Understood(
            [r.model_copy(update={"confidence": min(1.0, r.confidence * scale)}) for r in readings], factors
        )


def _view(question: Prepared, evidence: Evidence, sketches: dict[Sketch, float]) -> View:
    matches = [float(scores.max().sigmoid()) for scores in (evidence.told, evidence.asked)]
    cues = evidence.cue[:, matches.index(min(matches))].sigmoid().tolist()
    unmatched = cue_phrase(question.text, question.features.spans, cues) if min(matches) < 0.5 else None
    found = meanings(sketches, listed=bool(question.layout.options))[:MOST_READINGS]
    readings = [reading_of(question, evidence, meaning.sketch, meaning.probability, unmatched) for meaning in found]
    return View(readings or Unread(_NO_COMPARISON, unmatched), math.prod(matches))
