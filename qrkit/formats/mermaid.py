"""Mermaid flowcharts."""

import re

from ..theory import Theory
from . import losses
from .dot import MARKS


def _text(name: str) -> str:
    """Mermaid has no safe quoting, so all but letters, digits and spaces become character codes."""
    return re.sub(r"[^\w ]|(?<!\w)_|_(?!\w)|__", lambda match: "".join(f"#{ord(c)};" for c in match[0]), name)


def write(theory: Theory, ending: str) -> bytes:
    losses.warn_of_losses(theory, "Mermaid", losses.NOTES, losses.WEIGHTS, losses.CONTEXTS)
    ids = {name: f"p{number}" for number, name in enumerate(theory.by_name)}
    nodes = [f'  {node}["{_text(name)}"]' for name, node in ids.items()]
    edges = [
        f'  {ids[link.cause]} {"-->" if link.sign == "+" else "-.->"}|"({MARKS[link.relation]})"| {ids[link.effect]}'
        for link in theory.links
    ]
    return "\n".join(["flowchart LR", *nodes, *edges, ""]).encode()
