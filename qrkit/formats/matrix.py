"""A signed matrix, with the same names along the top and down the side."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from .builder import Builder, sign_of
from .sheets import HEADER_WITHIN, Row


def labelled(rows: list[Row]) -> Callable[[Builder], None] | None:
    for position, header in enumerate(rows[:HEADER_WITHIN]):
        body = rows[position + 1 :]
        side = min((next(n for n, cell in enumerate(row.cells) if cell) for row in body), default=0)
        labels = {row.cells[side].casefold() for row in body}
        # R writes no cell for the corner.
        cornerless = side == 0 and header.cells[0].casefold() in labels and all(header.cells)
        names = header.cells[side + (not cornerless) :]
        if names and len(labels & {name.casefold() for name in names}) > len(names) / 2:
            cells = [cell for row in body for cell in row.cells[side + 1 :]]
            if sum(sign_of(cell) is not None for cell in cells[:1000]) > len(cells[:1000]) / 2:
                return partial(_read, Row(header.number, names), [Row(row.number, row.cells[side:]) for row in body])
    return None


def _read(header: Row, body: list[Row], builder: Builder) -> None:
    names = header.cells
    for listed in (names, [row.cells[0] for row in body]):
        if (common := Counter(listed).most_common(1)[0])[1] > 1 or "" in listed:
            raise builder.error(
                f"a matrix names each row and each column once, but {common[0]!r} is repeated or one is blank"
            )
    builder.warn(
        "read as a matrix in which the column acts on the row"
        if builder.transpose
        else "read as a matrix in which the row acts on the column; pass --transpose if the column acts on the row"
    )
    spelt = {name.casefold(): name for name in names} | {name: name for name in names}
    for name in names:
        builder.add_property(name, header.number)
    for place, (label, *cells) in body:
        if not (own := spelt.get(label) or spelt.get(label.casefold())):
            raise builder.error(f"row {place} is named {label!r}, but no column is", place)
        if len(cells) > len(names):
            raise builder.error(
                f"row {place} has more cells than the header; quote any number with a decimal comma", place
            )
        for name, cell in zip(names, cells, strict=False):
            if (sign := sign_of(cell)) is None:
                raise builder.error(f"row {place} has the unknown sign {cell!r} under {name!r}", place)
            if sign[0]:
                cause, effect = (name, own) if builder.transpose else (own, name)
                builder.add_link(cause, effect, sign[0], place, sign[1])
