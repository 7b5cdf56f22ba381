"""How a parser's logical form differs from the labelled one."""

from itertools import permutations

from .form_reader import parse_form
from .forms import Atom, LogicalForm, Qrel, Quantity
from .rows import Row

MISTAKES = ("unread", "properties", "directions", "worlds", "wording")


def labelled_form(row: Row) -> LogicalForm | None:
    listed = row.fields.get("logical_forms")
    text = row.fields.get("logical_form_pretty") or (listed[0] if isinstance(listed, list) and listed else None)
    return parse_form(text) if text else None


def _value(atom: Atom) -> object:
    """Units are spelt in many ways, so a quantity counts by its number."""
    if isinstance(atom, Qrel):
        return atom.direction
    return atom.value.magnitude if isinstance(atom.value, Quantity) else atom.value


def _exact(form: LogicalForm) -> list[set[object]]:
    return [
        {(a.property, _value(a), a.world, getattr(a, "other", None)) for a in part}
        for part in (form.setup, *form.options)
    ]


def meaning_of(form: LogicalForm) -> list[set[object]]:
    """Of two worlds, "higher in one" is "lower in the other", and so is a pair of high and low."""
    signs: dict[object, int] = {"higher": 1, "high": 1, "lower": -1, "low": -1}
    if len(form.worlds()) > 2 or any(_value(atom) not in signs for atom in form.atoms()):
        return _exact(form)
    first = form.options[0][0].world
    return [
        {(a.property, signs[_value(a)] * (1 if a.world == first else -1)) for a in part}
        for part in (form.setup, *form.options)
    ]


def mistake(read: LogicalForm | None, labelled: LogicalForm) -> str | None:
    """None for an exact match under some numbering of the worlds; otherwise the first of `MISTAKES` that applies."""
    if read is None:
        return "unread"
    own, wanted = read.worlds(), labelled.worlds()
    renamings = [read.renamed(dict(zip(own, order, strict=True))) for order in permutations(wanted[:5], len(own))]
    if any(_exact(form) == _exact(labelled) for form in renamings):
        return None
    if any(meaning_of(form) == meaning_of(labelled) for form in [read, *renamings]):
        return "wording"
    mine, theirs = ([{atom.property for atom in part} for part in (f.setup, *f.options)] for f in (read, labelled))
    if mine != theirs:
        return "properties"
    # Where both forms have the same template, the directions can be compared apart from the worlds.
    alike = len(read.setup) == len(labelled.setup)
    mine_ways, their_ways = (
        [set(map(_value, part)) for part in (f.setup, *f.options)[not alike :]] for f in (read, labelled)
    )
    return "directions" if mine_ways != their_ways else "worlds"
