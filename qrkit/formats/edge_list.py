"""One link a row, as Kumu and most network tools export."""

import csv
import io
import re
from collections.abc import Callable
from functools import partial

from ..theory import Theory
from . import losses
from .builder import Builder, number, sign_of
from .sheets import HEADER_WITHIN, Row, guarded

Reader = Callable[[Builder], None]

# For each role, the headings that fill it, best first.
_HEADINGS = {
    "cause": ["from", "source", "cause", "fromnode", "sourcenode", "src", "regulator"],
    "effect": ["to", "target", "effect", "tonode", "targetnode", "destination", "dst"],
    "weight": ["weight", "strength", "value"],
    "note": ["note", "notes", "description", "comment"],
    "context": ["context"],
    "direction": ["direction"],
}
_SIGNS = ["sign", "polarity", "relation", "relationship", "interaction", "effect", "influence", "type", "label"]
_KUMU_DIRECTIONS = {"", "directed", "undirected", "mutual"}


def with_header(rows: list[Row]) -> Reader | None:
    for position, row in enumerate(rows[:HEADER_WITHIN]):
        headings = [re.sub(r"[\W_]", "", cell.casefold()) for cell in row.cells]
        columns = {
            role: found[0]
            for role, names in _HEADINGS.items()
            if (found := [headings.index(n) for n in names if n in headings])
        }
        if "cause" in columns and "effect" in columns:
            signs = [
                headings.index(name)
                for name in _SIGNS
                if name in headings and headings.index(name) not in columns.values()
            ]
            unused = [cell for n, cell in enumerate(row.cells) if cell and n not in [*columns.values(), *signs]]
            return partial(_read, rows[position + 1 :], len(headings), columns, signs, unused)
    return None


def without_header(rows: list[Row]) -> Reader | None:
    """Three columns, with the sign last or, as in SIF, in the middle."""
    for sign, effect in ((2, 1), (1, 2)):
        if rows and len(rows[0].cells) == 3 and rows[0].cells[sign] and sign_of(rows[0].cells[sign]):
            return partial(_read, rows, 3, {"cause": 0, "effect": effect}, [sign], [])
    return None


def _read(
    rows: list[Row], width: int, columns: dict[str, int], signs: list[int], unused: list[str], builder: Builder
) -> None:
    if builder.transpose:
        raise builder.error("--transpose is for matrices, and this is an edge list")
    if unused:
        builder.warn(f"these columns were not read: {', '.join(unused)}")
    for place, cells in rows:
        if len(cells) > width:
            raise builder.error(
                f"row {place} has more cells than the header; quote any name or number with a comma in it", place
            )
        cells = cells + [""] * (width - len(cells))
        cell = {role: cells[columns[role]] if role in columns else "" for role in _HEADINGS}
        if not cell["cause"] or not cell["effect"]:
            raise builder.error(f"row {place} needs both a cause and an effect", place)
        direction = cell["direction"].casefold()
        marks = [cells[column] for column in signs] + [direction] * (direction not in _KUMU_DIRECTIONS)
        known = [sign for mark in marks if mark and (sign := sign_of(mark))]
        if not known and marks and (marks[0] or (any(marks) and direction not in _KUMU_DIRECTIONS)):
            raise builder.error(f"row {place} has the unknown sign {marks[0] or direction!r}; write +, - or ?", place)
        if len({relation[1] for relation, _ in known if relation}) > 1:
            raise builder.error(f"row {place} has signs that disagree: {', '.join(filter(None, marks))}", place)
        if cell["weight"] and number(cell["weight"]) is None and (known or not sign_of(cell["weight"])):
            raise builder.error(f"row {place} has the weight {cell['weight']!r}, which is not a number", place)
        relation, weight = known[0] if known else (None if marks else sign_of(cell["weight"])) or (None, None)
        weight = number(cell["weight"]) if cell["weight"] else weight
        note = cell["note"] or next((mark for mark in marks if not sign_of(mark)), None)
        if direction == "undirected":
            builder.count("undirected link(s) read as running from From to To")
        for cause, effect in [(cell["cause"], cell["effect"]), (cell["effect"], cell["cause"])][
            : 1 + (direction == "mutual")
        ]:
            builder.add_link(cause, effect, relation, place, weight, note, cell["context"] or None)


def write(theory: Theory, ending: str) -> bytes:
    losses.warn_of_losses(theory, "An edge list", losses.UNLINKED)
    text = io.StringIO()
    sheet = csv.writer(text, delimiter="\t" if ending == ".tsv" else ",")
    sheet.writerow(["from", "to", "sign", "weight", "note", "context"])
    for link in theory.links:
        # "q+" and not "+", which a spreadsheet takes for the start of a formula.
        ends, rest = map(guarded, (link.cause, link.effect)), map(guarded, (link.note or "", link.context or ""))
        sheet.writerow([*ends, link.relation, link.weight, *rest])
    # Without a byte-order mark, Excel misreads any name that is not ASCII.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
