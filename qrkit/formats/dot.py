"""Graphviz's DOT, and the pictures that it draws. A sign shows in a label, an arrowhead and a line, never in colour alone."""

import logging
import shutil
import subprocess
import textwrap
from collections.abc import Mapping
from typing import NamedTuple

from .. import limits
from ..errors import MissingDependency, QrkitError
from ..theory import Theory
from . import losses

MARKS = {"q+": "+", "q-": "−", "q?": "?", "i+": "+ over time", "i-": "− over time"}
LAYERED_UP_TO = 250
SECONDS = 60

_LINES = {"+": "arrowhead=normal", "-": "arrowhead=empty, style=dashed", "?": "arrowhead=odot, style=dotted"}
_LIT, _DIM = "#b3400b", "#8a8f98"

log = logging.getLogger("qrkit")


class Highlight(NamedTuple):
    """What a result lights up: links as (cause, effect, sign), and a word under each property."""

    links: frozenset[tuple[str, str, str]] = frozenset()
    words: Mapping[str, str] = {}
    caption: str = ""
    lights_words: bool = True
    """Whether having a word lights a property up."""


def _label(*lines: str, width: int = 22) -> str:
    wrapped = [
        part
        for line in lines
        for part in textwrap.wrap("".join(c if c.isprintable() else " " for c in line[:300]), width)
    ]
    return (
        '"' + "\\n".join(part.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for part in wrapped) + '"'
    )


def dot_source(theory: Theory, highlight: Highlight) -> str:
    links = {(link.cause, link.effect, link.relation): link for link in theory.links}
    lit = {key for key, link in links.items() if (link.cause, link.effect, link.sign) in highlight.links}
    on_proof = {name for key in lit for name in key[:2]} | set(highlight.words if highlight.lights_words else ())
    ids = {name: f"p{number}" for number, name in enumerate(theory.by_name)}
    if on_proof and len(links) > LAYERED_UP_TO:
        log.warning("The map has %d links, so only those of the result are drawn.", len(links))
        links, ids = (
            {key: link for key, link in links.items() if key in lit},
            {n: i for n, i in ids.items() if n in on_proof},
        )
    lines = [
        "digraph theory {",
        "  graph [rankdir=LR, fontname=Helvetica, labelloc=t, overlap=scale, pad=0.15];",
        f"  label={_label(highlight.caption, width=80)};",
        '  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica, margin="0.15,0.08"];',
        "  edge [fontname=Helvetica, fontsize=16];",
    ]
    for name, node in ids.items():
        style = f', color="{_LIT}", penwidth=2.5, fillcolor="#fff3e6"' if name in on_proof else ""
        lines.append(f"  {node} [id={node}, label={_label(name, highlight.words.get(name, ''))}{style}];")
    for key, link in links.items():
        style = (
            f', color="{_LIT}", fontcolor="{_LIT}", penwidth=3'
            if key in lit
            else f', color="{_DIM}"'
            if on_proof
            else ""
        )
        lines.append(
            f'  {ids[link.cause]} -> {ids[link.effect]} [label=" {MARKS[link.relation]} ", {_LINES[link.sign]}{style}];'
        )
    return "\n".join([*lines, "}", ""])


def picture(theory: Theory, ending: str, highlight: Highlight, seconds: float = SECONDS) -> bytes:
    source = dot_source(theory, highlight)
    if ending in (".dot", ".gv"):
        return source.encode()
    if (size := source.count("\n")) > limits.DRAWN_PARTS:
        raise QrkitError(
            f"a picture has at most {limits.DRAWN_PARTS:,} properties and links; write a .dot file, or use --on"
        )
    if not shutil.which("dot"):
        raise MissingDependency("drawing needs Graphviz: `sudo apt-get install graphviz` or `brew install graphviz`")
    command = ["dot", f"-T{ending[1:]}", "-Kdot" if size < 2 * LAYERED_UP_TO else "-Ksfdp"]
    try:
        return subprocess.run(command, input=source.encode(), capture_output=True, timeout=seconds, check=True).stdout
    except subprocess.SubprocessError as error:
        raise QrkitError(f"Graphviz could not draw this map: {error}") from error


def write(theory: Theory, ending: str) -> bytes:
    if ending in (".dot", ".gv"):
        losses.warn_of_losses(theory, "DOT", losses.NOTES, losses.WEIGHTS, losses.CONTEXTS)
    return picture(theory, ending, Highlight())
