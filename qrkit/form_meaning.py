"""What a logical form says, apart from its wording, so that forms can be compared."""

from .forms import Atom, LogicalForm, Qrel, Quantity


def value_of(atom: Atom) -> object:
    """Units are spelt in many ways, so a quantity counts by its number."""
    if isinstance(atom, Qrel):
        return atom.direction
    return atom.value.magnitude if isinstance(atom.value, Quantity) else atom.value


def claims_of(form: LogicalForm) -> list[set[object]]:
    return [
        {(a.property, value_of(a), a.world, getattr(a, "other", None)) for a in part}
        for part in (form.setup, *form.options)
    ]


def meaning_of(form: LogicalForm) -> list[set[object]]:
    """Of two worlds, "higher in one" is "lower in the other", and so is a pair of high and low."""
    signs: dict[object, int] = {"higher": 1, "high": 1, "lower": -1, "low": -1}
    if len(form.worlds()) > 2 or any(value_of(atom) not in signs for atom in form.atoms()):
        return claims_of(form)
    first = form.options[0][0].world
    return [
        {(a.property, signs[value_of(a)] * (1 if a.world == first else -1)) for a in part}
        for part in (form.setup, *form.options)
    ]
