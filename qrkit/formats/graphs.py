"""networkx graphs, and GraphML through them."""

import io
import re
from pathlib import Path
from typing import Any

import networkx as nx

from ..errors import QrkitError
from ..theory import Theory
from . import losses
from .builder import Builder, number, sign_of
from .markup import parse_xml

_SIGNS = ("relation", "sign", "polarity", "interaction", "weight")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def from_graph(graph: Any) -> Theory:
    builder = Builder(Path("<graph>"), origin="")
    _add(graph, builder)
    return builder.theory()


def _add(graph: Any, builder: Builder) -> None:
    if not graph.is_directed():
        raise builder.error("the graph must be directed, from cause to effect")
    if len({str(node) for node in graph}) < len(graph):
        raise builder.error("two nodes have the same name as text")
    for place, node in enumerate(graph, 1):
        builder.add_property(str(node), place)
    for place, (cause, effect, about) in enumerate(graph.edges(data=True), 1):
        mark = next((str(about[key]) for key in _SIGNS if about.get(key) is not None), "")
        if (sign := sign_of(mark)) is None:
            raise builder.error(f"the edge from {cause!r} to {effect!r} has the unknown sign {mark!r}")
        note, context = (None if about.get(key) is None else str(about[key]) for key in ("note", "context"))
        builder.add_link(str(cause), str(effect), sign[0], place, number(str(about.get("weight"))), note, context)


def read(data: bytes, builder: Builder) -> None:
    parse_xml(data, builder)
    try:
        graph = nx.read_graphml(io.BytesIO(data), force_multigraph=True)
    except (nx.NetworkXError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise builder.error(f"this is not readable GraphML: {error}") from None
    _add(graph, builder)


def write(theory: Theory, ending: str) -> bytes:
    for text in [*theory.by_name, *theory.contexts, *(link.note or "" for link in theory.links)]:
        if _NOT_XML.search(text):
            raise QrkitError(f"GraphML cannot hold the control character in {text!r}")
    losses.warn_of_losses(theory, "GraphML")
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    graph.add_nodes_from(theory.by_name)
    for key, link in enumerate(theory.links):
        about = link.model_dump(include={"relation", "weight", "note", "context"}, exclude_none=True)
        graph.add_edge(link.cause, link.effect, key, sign=link.sign, **about)
    file = io.BytesIO()
    nx.write_graphml_xml(graph, file, named_key_ids=True)
    return file.getvalue()
