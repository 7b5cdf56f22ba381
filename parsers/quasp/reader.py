"""Reading questions with a trained network."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import torch

from qrkit import QrkitError, Theory
from qrkit.reading import Unread

from ..layout import Layout, find_options
from ..neural import folders
from ..neural.calibration import calibrated
from ..neural.english import unreadable
from ..neural.packing import by_length
from ..per_theory import PerTheory, joined
from . import beam
from .candidates import Candidates
from .features import LONGEST_QUESTION, featurize
from .meanings import Meaning, meanings
from .mentions import cue_phrase
from .model import Evidence, Network
from .priors import is_linked, weighed
from .probes import Candidate
from .productions import MOST_OPTIONS, PRODUCTIONS
from .readings import Prepared, reading_of
from .views import Understood, View, pooled

MOST_READINGS = 8
FIRST_TRY = 5
SETTLED = 0.6
SURE = 0.8
NOTHING_MATCHES = 1e-5
_NO_COMPARISON = "this does not compare one property of the theory and ask about another"


class Question(NamedTuple):
    text: str
    layout: Layout
    candidates: list[Candidate]


class Reader:
    def __init__(self, network: Network, record: folders.Record) -> None:
        self.network, self.record = network.for_reading(), record
        self._candidates = PerTheory(lambda theory: Candidates(network.encoder, theory))

    @classmethod
    def load(cls, folder: Path | None, device: str) -> "Reader":
        network, record = folders.open_model(folder, "quasp", Network, device)
        if record.productions != [*map(str, PRODUCTIONS)]:
            raise QrkitError(f"{folder} was trained for another grammar of logical forms")
        return cls(network, record)

    def question(self, text: str, theory: Theory, layout: Layout) -> Question | Unread:
        if reason := unreadable(text, self.network.encoder):
            return Unread(reason)
        if not theory.properties:
            return Unread("the theory has no properties")
        if len(layout.options) > MOST_OPTIONS:
            return Unread(f"the question has {len(layout.options)} options; the parser reads up to {MOST_OPTIONS}")
        if (length := len(self.network.encoder.tokenize(text).ids)) > LONGEST_QUESTION:
            return Unread(
                f"the question has {length} tokens; the parser reads up to {LONGEST_QUESTION}, about 300 words"
            )
        return Question(text, layout, self._candidates[theory](text))

    @torch.inference_mode()
    def evidence(
        self, questions: Mapping[int, Question], slots: int | None = None, second: bool = False
    ) -> Iterator[tuple[dict[int, Prepared], Evidence]]:
        """Batches of the questions, under their keys, with what the encoder finds in them."""
        ready = [(key, self._prepared(question, slots, second)) for key, question in questions.items()]
        for indexes in by_length([len(question.features.packed.ids) for _, question in ready]):
            batch = dict(ready[index] for index in indexes)
            yield batch, self.network([question.features for question in batch.values()])

    def _prepared(self, question: Question, slots: int | None, second: bool) -> Prepared:
        text, layout, candidates = question
        options = sorted(layout.options, key=lambda span: text[slice(*span)].casefold(), reverse=second)
        layout = layout._replace(options=tuple(options))
        probes = [candidate.probe(second, with_lower=self.record.format_version > 1) for candidate in candidates]
        features = featurize(self.network.encoder, text, layout, probes, slots)
        return Prepared(text, layout, [candidate.entry.name for candidate in candidates], features)

    @torch.inference_mode()
    def understand(self, texts: Sequence[str], theory: Theory) -> list[Understood]:
        """Effort follows doubt: a few likely properties, then all, then a second look with the question put another way."""
        checked = [self.question(text, theory, find_options(text)) for text in texts]
        questions = {n: question for n, question in enumerate(checked) if isinstance(question, Question)}
        few = FIRST_TRY if len(theory.properties) >= 2 * FIRST_TRY else None
        views = self._views({n: q._replace(candidates=q.candidates[:few]) for n, q in questions.items()}, theory)
        unsettled = [n for n, view in views.items() if few and view.readings and pooled([view]).factors[0] < SETTLED]
        views |= self._views({n: questions[n] for n in unsettled}, theory)
        doubtful = [n for n, view in views.items() if view.readings and math.prod(pooled([view]).factors) < SURE]
        second = self._views({n: _narrowed(questions[n], views[n]) for n in doubtful}, theory, second=True)
        return [
            Understood(question)
            if isinstance(question, Unread)
            else self._calibrated([look[n] for look in (views, second) if n in look])
            for n, question in enumerate(checked)
        ]

    def _views(self, questions: Mapping[int, Question], theory: Theory, second: bool = False) -> dict[int, View]:
        views = {}
        for batch, evidence in self.evidence(questions, second=second):
            bounds = [question.features.bounds(evidence.told.shape[1]) for question in batch.values()]
            sketches = beam.search(self.network.decoder, evidence, bounds)
            for row, (key, question) in enumerate(batch.items()):
                found = meanings(sketches[row], listed=bool(question.layout.options))[:MOST_READINGS]
                if not any(is_linked(meaning.sketch, question.names, theory) for meaning in found):
                    found += self._linked_meanings(question, evidence.of(slice(row, row + 1)), theory)
                views[key] = _view(question, evidence.of(row), weighed(found, question.names, theory))
        return views

    def _linked_meanings(self, question: Prepared, evidence: Evidence, theory: Theory) -> list[Meaning]:
        """The likeliest reading about two linked properties, however unlikely, for a caller who accepts any guess."""
        names, (told,), (asked,) = question.names, evidence.told.softmax(1).tolist(), evidence.asked.softmax(1).tolist()
        pairs = [(a, b) for a, b in permutations(range(len(names)), 2) if joined(theory, names[a], names[b])]
        if not pairs:
            return []
        a, b = max(pairs, key=lambda pair: told[pair[0]] * asked[pair[1]])
        [sketches] = beam.search(self.network.decoder, evidence.about(a, b), [question.features.bounds(len(told))])
        found = meanings(sketches, listed=bool(question.layout.options))[:1]
        return [Meaning(sketch, probability * told[a] * asked[b]) for sketch, probability in found]

    def _calibrated(self, views: list[View]) -> Understood:
        if not views[0].readings:
            return Understood(views[0].readings)
        readings, factors = pooled(views)
        if max(view.matches for view in views) < NOTHING_MATCHES:
            return Understood(Unread(_NO_COMPARISON, readings[0].unmatched))
        sure, raw = calibrated(factors, self.record.fitted.get("confidence")), readings[0].confidence
        # The others keep their order, and share no more than the best one leaves.
        scale = min(sure / (raw or 1), (1 - sure) / (1 - raw or 1))
        confidences = [sure, *(reading.confidence * scale for reading in readings[1:])]
        return Understood(
            [r.model_copy(update={"confidence": c}) for r, c in zip(readings, confidences, strict=True)], factors
        )


def _narrowed(question: Question, view: View) -> Question:
    """With only the properties that a first look found."""
    found = {atom.property for reading in view.readings for atom in reading.form.atoms()}
    return question._replace(
        candidates=[candidate for candidate in question.candidates if candidate.entry.name in found]
    )


def _view(question: Prepared, evidence: Evidence, found: Sequence[Meaning]) -> View:
    matches = [float(scores.max().sigmoid()) for scores in (evidence.told, evidence.asked)]
    cues = evidence.cue[:, matches.index(min(matches))].sigmoid().tolist()
    unmatched = cue_phrase(question.text, question.features.spans, cues) if min(matches) < 0.5 else None
    readings = [reading_of(question, evidence, meaning.sketch, meaning.probability, unmatched) for meaning in found]
    return View(readings or Unread(_NO_COMPARISON, unmatched), math.prod(matches))
