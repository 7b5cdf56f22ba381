"""Putting quantities on common scales, so that the rules can order them."""

import re
from collections.abc import Iterable
from decimal import Context, Decimal
from functools import cache, lru_cache
from typing import Any

from ..errors import QrkitError
from ..forms import Quantity

# Everyday spellings that pint lacks, or takes for something else.
_SPELLINGS = {
    **dict.fromkeys(["c", "°c", "celsius", "centigrade", "degrees c", "degrees celsius"], "degC"),
    **dict.fromkeys(["f", "°f", "fahrenheit", "degrees f", "degrees fahrenheit"], "degF"),
    **{"kb": "kB", "mb": "MB", "gb": "GB", "tb": "TB", "kmh": "km/h", "per cent": "percent", "hrs": "hour"},
    **{"mins": "minute", "secs": "second", "kilo": "kg", "kilos": "kg", "lbs": "lb"},
}
# pint evaluates arithmetic, so it is given only words, slashes and small powers.
_PLAIN_UNIT = re.compile(r"(?:[^\W\d]|[%°/ ]|\^-?\d(?![\d^]))+")
_ROUNDING = Context(prec=12)


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


@lru_cache(maxsize=1024)
def _known(unit: str) -> Any:
    spelt = _SPELLINGS.get(unit.casefold(), re.sub(r" an? ", " per ", unit))
    spelt = re.sub(r"\b(square|cubic) (\w+)", lambda match: f"{match[2]}^{2 if match[1] == 'square' else 3}", spelt)
    if len(spelt) > 40 or not _PLAIN_UNIT.fullmatch(spelt):
        return None
    for attempt in (spelt, spelt.lower()):
        try:
            return _registry().Unit(attempt)
        except Exception:  # pint raises many kinds of error for text that is no unit
            continue
    return None


def is_known(unit: str) -> bool:
    return _known(unit) is not None


def _singular(unit: str) -> str:
    return re.sub(r"(?<=\w\w)(ies|es|s|e|y)$", "", unit.casefold())


def positions(name: str, quantities: Iterable[Quantity]) -> dict[Quantity, tuple[str, Decimal]]:
    """Each quantity of the property `name` as a scale and a size. An unknown unit is a scale of its own."""
    quantities = list(quantities)
    if len({quantity.unit for quantity in quantities}) == 1:
        return {quantity: ("", quantity.magnitude) for quantity in quantities}
    placed: dict[Quantity, tuple[str, Decimal]] = {}
    first: Quantity | None = None
    for quantity in quantities:
        if (unit := _known(quantity.unit)) is None:
            placed[quantity] = (_singular(quantity.unit), quantity.magnitude)
            continue
        first = first or quantity
        try:
            size = _registry().Quantity(float(quantity.magnitude), unit).to(_known(first.unit)).magnitude
        except (TypeError, ValueError, ArithmeticError):
            raise QrkitError(f"incompatible units for {name!r}: {first} and {quantity} cannot be compared") from None
        # Rounding makes 12 inches equal to 1 foot, and 32 F to 0 C.
        offset_scale = "degree_" in str(unit) or "degree_" in str(_known(first.unit))
        placed[quantity] = ("<known>", _ROUNDING.create_decimal(round(size, 9) if offset_scale else size))
    return placed
