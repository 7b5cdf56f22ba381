"""The numbers in a question, which the decoder points at, and their units."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from qrkit import QrkitError
from qrkit.engine.units import is_known, positions
from qrkit.forms import LogicalForm, Quantity, Qval

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_SMALL = {word: value for value, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())}
_TENS = {
    f"{stem}ty": 10 * n for n, stem in enumerate(["twen", "thir", "for", "fif", "six", "seven", "eigh", "nine"], 2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_CURRENCIES = {"$": "dollars", "£": "pounds", "€": "euros"}
_NUMBER = re.compile(
    rf"""(?<![\w.])(?<!out\ of\ )(?P<minus>minus\ |(?<![^\s(])[-−])?(?P<currency>[$£€])?
    (?: (?P<digits>[0-9]{{1,3}}(?:,[0-9]{{3}})+(?:\.[0-9]+)?|[0-9]{{1,15}}(?:\.[0-9]+)?)(?:/(?P<over>[1-9][0-9]?)\b)?
      | (?P<tens>{"|".join(_TENS)})(?:[-\ ](?P<ones>{"|".join(list(_SMALL)[1:10])}))?\b
      | (?P<small>{"|".join(_SMALL)})\b
      | (?P<half>half\ an?)\b
      | an?(?=\ (?:{"|".join(_SCALES)}|hour|minute|day|week|month|year|mile|foot|inch|metre|meter|kilo|ton|tonne)\b)
    )(?P<and_half>\ and\ a\ half)?(?:\ (?P<scale>{"|".join(_SCALES)})\b)?""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_FOLLOWING = re.compile(r"[ -]?((?:[^\W\d]|[%°/])+(?: (?:[^\W\d]|/)+){0,3})")
# Units to pint, but far more often just the next word.
_NO_UNITS = {
    "a",
    "an",
    "in",
    "at",
    "as",
    "are",
    "am",
    "pm",
    "has",
    "us",
    "so",
    "to",
    "on",
    "for",
    "from",
    "and",
    "per",
    "into",
    "out",
}


class Number(NamedTuple):
    start: int
    end: int
    magnitude: Decimal
    following: str
    """Up to four words that may begin with its unit."""


def find_numbers(text: str) -> list[Number]:
    numbers = []
    for match in _NUMBER.finditer(text):
        part = {name: (value or "").lower() for name, value in match.groupdict().items()}
        if part["digits"]:
            magnitude = Decimal(part["digits"].replace(",", "")) / int(part["over"] or 1)
        elif part["tens"]:
            magnitude = Decimal(_TENS[part["tens"]] + _SMALL.get(part["ones"], 0))
        else:
            magnitude = Decimal("0.5") if part["half"] else Decimal(_SMALL.get(part["small"], 1))
        magnitude = (magnitude + (Decimal("0.5") if part["and_half"] else 0)) * _SCALES.get(part["scale"], 1)
        following = _FOLLOWING.match(text, match.end())
        words = _CURRENCIES.get(part["currency"]) or (following[1] if following else "")
        numbers.append(Number(*match.span(), -magnitude if part["minus"] else magnitude, words))
    return numbers


def _known_unit(number: Number) -> str:
    words = number.following.split()
    rate = " ".join(words[: 4 if words[2:3] in (["square"], ["cubic"]) else 3])
    if len(words) > 2 and words[1] in {"per", "a", "an"} and is_known(rate):
        return rate
    if words[:1] in (["degrees"], ["square"], ["cubic"], ["per"]) and words[1:2] and words[1] not in _NO_UNITS:
        return " ".join(words[:2]) if is_known(" ".join(words[:2])) else words[0]
    return words[0] if words and words[0] not in _NO_UNITS and is_known(words[0]) else ""


def with_units(numbers: Sequence[Number]) -> list[Quantity]:
    """Numbers that measure one property. People state a unit once: "5 km by road and 3 by rail"."""
    units = [_known_unit(number) for number in numbers]
    shared = max(units, key=len)
    if not shared and len(first := {number.following.partition(" ")[0] for number in numbers}) == 1:
        shared = min(first - _NO_UNITS, default="")
    # "5 miles per hour" and then "3 miles", or "20 degrees Celsius" and then "30 degrees".
    units = [shared if shared.startswith(f"{unit} ") or not unit else unit for unit in units]
    return [Quantity(magnitude=number.magnitude, unit=unit) for number, unit in zip(numbers, units, strict=True)]


def in_words(form: LogicalForm) -> LogicalForm:
    """With "high" and "low" for a setup of two quantities that can be ordered. Any other form is returned as it is."""
    told = [(atom, atom.value) for atom in form.setup if isinstance(atom, Qval) and isinstance(atom.value, Quantity)]
    if len(form.setup) != 2 or len(told) != 2 or told[0][0].property != told[1][0].property:
        return form
    try:
        placed = positions(told[0][0].property, (quantity for _, quantity in told))
    except QrkitError:
        return form
    (scale, size), (other_scale, other_size) = (placed[quantity] for _, quantity in told)
    if scale != other_scale or size == other_size:
        return form
    words = ("high", "low") if size > other_size else ("low", "high")
    setup = tuple(atom.model_copy(update={"value": word}) for (atom, _), word in zip(told, words, strict=True))
    return form.model_copy(update={"setup": setup})
