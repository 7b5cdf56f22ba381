"""XMILE and Stella's `.stmx`. Signs are on a view's connectors, and a stock's flows are influences."""

import re
from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ..statements import Relation
from .builder import Builder, sign_of
from .markup import parse_xml

Variable = tuple[str, str]
"""The keys of its model and of its name."""


def _plain(name: str | None) -> str:
    return " ".join((name or "").replace("\\n", " ").strip().strip('"').split())


def _key(name: str | None) -> str:
    return re.sub(r"[\s_]+", "_", _plain(name).casefold())


def read(data: bytes, builder: Builder) -> None:
    if not (models := parse_xml(data, builder).findall("{*}model")):
        raise builder.error("this is not an XMILE model")
    names = _names(models)
    for place, name in enumerate(names.values(), 1):
        builder.add_property(name, place)
    links: dict[tuple[str, str], Relation | None] = {}
    for model in models:
        scope = _key(model.get("name"))
        if len(model.findall("{*}variables/*")) > 1 and model.find(".//{*}connector") is None:
            builder.warn("a model has no connectors in its views, so only its flows are read")
        for start, end, relation in _arrows(model, builder):
            if (scope, start) not in names or (scope, end) not in names:
                builder.count("connector(s) that join modules or undefined variables were not read")
            elif links.get(pair := (names[scope, start], names[scope, end])) is None:
                links[pair] = relation
            elif relation and relation[1] != (links[pair] or "")[1]:
                builder.add_link(*pair, relation, len(links))
    for place, ((cause, effect), relation) in enumerate(links.items(), 1):
        builder.add_link(cause, effect, relation, place)


def _arrows(model: Element, builder: Builder) -> Iterator[tuple[str, str, Relation | None]]:
    flows: dict[str, Relation] = {"inflow": "i+", "outflow": "i-"}
    for stock in model.iterfind("{*}variables/{*}stock"):
        for tag, relation in flows.items():
            yield from ((_key(flow.text), _key(stock.get("name")), relation) for flow in stock.iterfind(f"{{*}}{tag}"))
    for view in model.iterfind("{*}views/{*}view"):
        aliases = {alias.get("uid"): alias.findtext("{*}of") for alias in view.iterfind("{*}alias")}
        for connector in view.iterfind("{*}connector"):
            ends = []
            for tag in ("{*}from", "{*}to"):
                alias = connector.find(f"{tag}/{{*}}alias")
                ends.append(_key(connector.findtext(tag) if alias is None else aliases.get(alias.get("uid"))))
            mark = connector.get("polarity", "")
            if (sign := sign_of("" if mark == "none" else mark)) is None:
                raise builder.error(f"the connector from {ends[0]!r} to {ends[1]!r} has the unknown polarity {mark!r}")
            yield ends[0], ends[1], sign[0]


def _names(models: list[Element]) -> dict[Variable, str]:
    """Variables that `connect` joins are one property. Others that share a name get their module's before it."""
    spelt: dict[Variable, tuple[str, str]] = {}
    sources: dict[Variable, Variable] = {}
    for model in models:
        scope = _key(model.get("name"))
        for variable in model.iterfind("{*}variables/*"):
            if variable.tag.rpartition("}")[2] in ("stock", "flow", "aux", "gf") and _key(variable.get("name")):
                spelt[scope, _key(variable.get("name"))] = _plain(model.get("name")), _plain(variable.get("name"))
            for connect in variable.iterfind("{*}connect"):
                sources[_qualified(connect.get("to"), _key(variable.get("name")))] = _qualified(
                    connect.get("from"), scope
                )

    def origin(variable: Variable) -> Variable:
        seen = {variable}
        while (source := sources.get(variable)) in spelt and source is not None and source not in seen:
            seen.add(variable := source)
        return variable

    uses = Counter(name for _, name in {*map(origin, spelt)})
    names = {}
    for known in spelt:
        module, name = spelt[origin(known)]
        names[known] = f"{module}.{name}" if module and uses[origin(known)[1]] > 1 else name
    return names


def _qualified(reference: str | None, scope: str) -> Variable:
    module, dot, name = (reference or "").rpartition(".")
    return _key(module.rpartition(".")[2]) if dot else scope, _key(name)
