"""Vensim's `.mdl`. Arrows and their signs are in the sketch; a stock's flows are in its INTEG equation."""

import csv
import re
from collections.abc import Iterator

from ..statements import Relation
from .builder import Builder

_SKETCH = "\\\\\\---///"
# By character code: + S s, and - O o.
_POLARITIES: dict[str, Relation] = {"43": "q+", "83": "q+", "115": "q+", "45": "q-", "79": "q-", "111": "q-"}
_STOCK = re.compile(
    r'\s*("(?:[^"\\]|\\.)*"|[^=\["]+)\s*(?:\[[^\]]*\])?\s*=\s*INTEG\s*\((.*)', re.DOTALL | re.IGNORECASE
)
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\[[^\]]*\]|[-+*/^(),]|[^-+*/^(),"\[]+')
_PIPE_THICKNESS = 20


def _key(name: str) -> str:
    return " ".join(name.strip().strip('"').replace("\\", "").replace("_", " ").casefold().split())


def read(data: bytes, builder: Builder) -> None:
    text = builder.text(data).removeprefix("{UTF-8}")
    equations, found, sketch = text.partition(_SKETCH)
    if not found:
        raise builder.error("this Vensim model has no sketch, which is where the arrows and their signs are kept")
    names: dict[str, str] = {}
    arrows = dict(_arrows(sketch.partition("///---")[0], equations.count("\n") + 1, names, builder))
    linked = set()
    place = 1
    for entry in equations.split("|"):
        if stock := _STOCK.match(entry.replace("\\\n", " ").partition("~")[0]):
            line = place + entry[: len(entry) - len(entry.lstrip())].count("\n")
            name = names.setdefault(_key(stock[1]), stock[1].strip().strip('"'))
            for flow, relation in _flows(stock[2], names):
                builder.add_link(flow, name, relation, line)
                linked.add((flow, name))
        place += entry.count("\n")
    for (cause, effect, relation), line in arrows.items():
        if (cause, effect) not in linked:
            builder.add_link(cause, effect, relation, line)


def _arrows(
    sketch: str, first_line: int, names: dict[str, str], builder: Builder
) -> Iterator[tuple[tuple[str, str, Relation | None], int]]:
    """Each view numbers its own shapes, and may draw an arrow before them."""
    views: list[list[tuple[int, list[str]]]] = [[]]
    for place, line in enumerate(sketch.split("\n"), first_line):
        if line.startswith("*"):
            views.append([])
        elif re.match(r"[|>]\d|1[01]?,", line):
            # V160 writes "|id,name" and ">from,to" for V300's "10,id,name" and "1,id,from,to".
            line = {"|": f"10,{line[1:]}", ">": f"1,,{line[1:]}"}.get(line[0], line)
            views[-1].append((place, [*next(csv.reader([line[:5000].replace("\0", "")], escapechar="\\")), *[""] * 8]))
    for records in views:
        shapes, valves = {}, set()
        for (place, fields), (_, before) in zip(records, [(0, [""]), *records], strict=False):
            if fields[0] == "10" and fields[2].strip():  # a V160 comment has its text on the next line
                shapes[fields[1]] = names.setdefault(_key(fields[2]), fields[2].strip())
                builder.add_property(shapes[fields[1]], place)
                if before[0] == "11":
                    shapes[before[1]] = shapes[fields[1]]
                    valves.add(before[1])
        for place, (kind, _, start, end, _, _, polarity, thickness, *_) in records:
            is_pipe = (
                thickness.isdecimal() and int(thickness) > _PIPE_THICKNESS and (start in valves or start not in shapes)
            )
            if kind == "1" and not is_pipe:
                if start in shapes and end in shapes:
                    yield (shapes[start], shapes[end], _POLARITIES.get(polarity)), place
                else:
                    builder.count("arrow(s) to or from a comment were not read")


def _flows(arguments: str, names: dict[str, str]) -> list[tuple[str, Relation | None]]:
    """The variables of INTEG's first argument. They have signs only if it is a plain sum."""
    signs, sign, plain = [1], 1, True
    found: dict[tuple[str, int], None] = {}
    previous = "("
    for token in filter(None, map(str.strip, _TOKEN.findall(arguments))):
        if token in ",)" and len(signs) == 1:
            break
        if token in "+-":
            sign = (sign if previous in "+-" else 1) * (-1 if token == "-" else 1)
        elif token == "(":
            plain &= previous in "+-("
            signs, sign = [*signs, signs[-1] * sign], 1
        elif token == ")":
            signs.pop()
        elif token in "*/^":
            plain = False
        elif _key(token) in names:
            found[names[_key(token)], signs[-1] * sign] = None
        previous = token
    return [(name, None if not plain else "i+" if way > 0 else "i-") for name, way in found]
