"""Averaging the readings that one or two looks at a question give."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean
from typing import NamedTuple

from qrkit import Reading
from qrkit.form_meaning import meaning_of

from .quantities import in_words


class View(NamedTuple):
    readings: Sequence[Reading]
    """With their probabilities, given that the question is about the theory at all."""
    matches: float
    """The probability that it is."""


class Understood(NamedTuple):
    readings: Sequence[Reading]
    factors: tuple[float, ...] = ()
    """Before calibration: that the best reading has the right properties, and then the right directions."""


def _properties(reading: Reading) -> list[set[str]]:
    return [{atom.property for atom in part} for part in (reading.form.setup, *reading.form.options)]


def _preference(reading: Reading) -> tuple[bool, float]:
    """Among readings that agree, one with the question's own numbers gives the better proof."""
    return in_words(reading.form) != reading.form, reading.confidence


def pooled(views: Sequence[View]) -> Understood:
    alike: dict[Hashable, list[Reading]] = defaultdict(list)
    for reading in (reading for view in views for reading in view.readings):
        alike[reading.kind, *map(frozenset, meaning_of(in_words(reading.form)))].append(reading)
    weighted = [(sum(reading.confidence for reading in same), max(same, key=_preference)) for same in alike.values()]
    total = sum(weight for weight, _ in weighted) or 1
    weighted.sort(key=lambda pair: -pair[0])
    readings = [reading.model_copy(update={"confidence": weight / total}) for weight, reading in weighted]
    share = sum(reading.confidence for reading in readings if _properties(reading) == _properties(readings[0]))
    return Understood(readings, (fmean(view.matches for view in views) * share, readings[0].confidence / (share or 1)))
