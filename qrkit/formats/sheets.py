"""CSV, TSV and xlsx files as rows of text, which hold an edge list or a matrix."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from .. import limits
from ..errors import QrkitError
from .builder import Builder

HEADER_WITHIN = 20
_GUARDED = re.compile(r"'*[=+\-@\t\r]")


class Row(NamedTuple):
    number: int
    cells: list[str]


def guarded(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{text}" if _GUARDED.match(text) else text


def _cleaned(rows: Iterator[tuple[int, list[str]]]) -> Iterator[Row]:
    for number, raw in rows:
        cells = [cell[1:] if cell[:1] == "'" and _GUARDED.match(cell) else cell for cell in map(str.strip, raw)]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)


def read(data: bytes, builder: Builder) -> None:
    from . import edge_list, matrix

    tables = _worksheets(data, builder) if builder.path.suffix.lower() == ".xlsx" else _splittings(data, builder)
    for recognise in (edge_list.with_header, matrix.labelled, edge_list.without_header):
        for name, rows in tables.items():
            if reader := recognise(rows):
                if name and len(tables) > 1:
                    builder.warn(f"read the sheet {name!r}, and not {', '.join(repr(n) for n in tables if n != name)}")
                return reader(builder)
    raise builder.error(
        "found neither an edge list (columns such as from, to and sign) nor a matrix (the same names along the top and the side)"
    )


def _splittings(data: bytes, builder: Builder) -> dict[str, list[Row]]:
    """The rows under the delimiter that gives the most columns at the top of the file."""
    text = builder.text(data)
    limits.check_link_count(text.count("\n") - HEADER_WITHIN, builder.path.name)

    def rows(delimiter: str, strict: bool) -> Iterator[Row]:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
        try:
            yield from _cleaned((reader.line_num, cells) for cells in reader)
        except csv.Error as error:
            raise builder.error(f"a quotation mark is out of place or not closed ({error})", reader.line_num) from None

    def columns(delimiter: str) -> tuple[int, int]:
        """Decimal commas split data rows too, but no header."""
        top = [row.cells for row in islice(rows(delimiter, strict=False), HEADER_WITHIN)]
        return sum(len(cells) > 1 for cells in top), sum(map(len, top))

    return {"": list(rows(max("\t;,|", key=columns), strict=True))}


def _worksheets(data: bytes, builder: Builder) -> dict[str, list[Row]]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
                raise builder.error(f"it unpacks to more than {limits.UNPACKED_BYTES // 10**6} MB, which is the limit")
        tables = {}
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            values = islice(sheet.iter_rows(values_only=True), limits.LINKS + HEADER_WITHIN + 1)
            texts = (["" if cell is None else str(cell) for cell in row] for row in values)
            tables[sheet.title] = list(_cleaned(enumerate(texts, 1)))
        return tables
    except QrkitError:
        raise
    except Exception as error:  # a damaged workbook can fail anywhere in the zip, XML or spreadsheet library
        raise builder.error(f"this is not a readable .xlsx workbook ({str(error).splitlines()[:1]})") from error
