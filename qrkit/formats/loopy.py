"""LOOPY's files and share links: JSON of [nodes, edges, labels, next id]. A link is decoded here, never fetched."""

import json
import math
from urllib.parse import quote, unquote

from ..theory import Theory
from . import is_share_link, losses
from .builder import Builder, sign_of


def read(data: bytes, builder: Builder) -> None:
    text = builder.text(data).strip()
    if is_share_link(text):
        if "data=" not in text:
            raise builder.error("this is not a LOOPY share link, which has data= in it; qrkit fetches nothing")
        text = unquote(text.partition("data=")[2].replace("\n", ""))
    try:
        nodes, edges, captions, *_ = json.JSONDecoder().raw_decode(text)[0]
        names = _names([(node[0], unquote(node[4])) for node in nodes], builder)
        for place, edge in enumerate(edges, 1):
            if (sign := sign_of(str(edge[3]))) is None:
                raise builder.error(f"edge {place} has the unknown strength {edge[3]!r}")
            builder.add_link(names[edge[0]], names[edge[1]], sign[0], place, sign[1])
        if captions:
            builder.warn(f"{len(captions)} caption(s) were not read")
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise builder.error("this is not a whole LOOPY model; was it cut short?") from error


def _names(labels: list[tuple[int, str]], builder: Builder) -> dict[int, str]:
    names: dict[int, str] = {}
    taken = {label for _, label in labels}
    used = set()
    for place, (node, label) in enumerate(labels, 1):
        name = label
        if not label.strip() or label in used:
            builder.count("node(s) with a blank or repeated label were numbered")
            name = f"{label} ({place})".strip()
            while name in taken:
                name += "'"
        used.add(name)
        names[node] = name
        builder.add_property(name, place)
    return names


def write(theory: Theory, ending: str) -> bytes:
    losses.warn_of_losses(
        theory, "LOOPY", losses.NOTES, losses.WEIGHTS, losses.CONTEXTS, losses.INFLUENCES, losses.UNSIGNED
    )
    ids = {name: number for number, name in enumerate(theory.by_name, 1)}
    radius, turn = max(180, 28 * len(ids)), math.tau / max(1, len(ids))
    nodes = [
        [
            n,
            round(90 + radius * (1 + math.cos(turn * n))),
            round(90 + radius * (1 + math.sin(turn * n))),
            0.5,
            quote(name, safe=""),
            n % 6,
        ]
        for name, n in ids.items()
    ]
    edges = [
        [ids[link.cause], ids[link.effect], 120 if link.cause == link.effect else 40, 1 if link.sign == "+" else -1, 0]
        for link in theory.links
        if link.sign != "?"
    ]
    return json.dumps([nodes, edges, [], len(ids)], separators=(",", ":")).encode()
