"""How a parser's logical form differs from the labelled one."""

from itertools import permutations

from .form_meaning import claims_of, meaning_of, value_of
from .form_reader import parse_form
from .forms import LogicalForm
from .rows import Row

MISTAKES = ("unread", "properties", "directions", "worlds", "wording")


def labelled_form(row: Row) -> LogicalForm | None:
    listed = row.fields.get("logical_forms")
    text = row.fields.get("logical_form_pretty") or (listed[0] if isinstance(listed, list) and listed else None)
    return parse_form(text) if text else None


def mistake(read: LogicalForm | None, labelled: LogicalForm) -> str | None:
    """None for an exact match under some numbering of the worlds; otherwise the first of `MISTAKES` that applies."""
    if read is None:
        return "unread"
    own, wanted = read.worlds(), labelled.worlds()
    renamings = [read.renamed(dict(zip(own, order, strict=True))) for order in permutations(wanted[:5], len(own))]
    if any(claims_of(form) == claims_of(labelled) for form in renamings):
        return None
    if any(meaning_of(form) == meaning_of(labelled) for form in [read, *renamings]):
        return "wording"
    mine, theirs = ([{atom.property for atom in part} for part in (f.setup, *f.options)] for f in (read, labelled))
    if mine != theirs:
        return "properties"
    # Where both forms have the same template, the directions can be compared apart from the worlds.
    alike = len(read.setup) == len(labelled.setup)
    mine_ways, their_ways = (
        [set(map(value_of, part)) for part in (f.setup, *f.options)[not alike :]] for f in (read, labelled)
    )
    return "directions" if mine_ways != their_ways else "worlds"
