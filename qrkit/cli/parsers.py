"""`qrkit parsers`."""

from .. import registry
from ..errors import MissingDependency
from . import flags
from .output import say, say_json


def parsers(as_json: flags.Json = False) -> None:
    """List the installed front ends."""
    default = registry.candidates("read")[:1]
    entries = [(name, _summary(name), registry.missing(name)) for name in registry.names()]
    if as_json:
        say_json(
            [
                {"name": name, "description": summary, "default": name in default, "missing": missing}
                for name, summary, missing in entries
            ]
        )
        return
    for name, summary, missing in entries:
        say(
            f"{name:<10}{summary}{' (default)' if name in default else ''}",
            *([f"{'':<10}{missing}"] if missing else []),
        )


def _summary(name: str) -> str:
    try:
        return (registry.parser_class(name).__doc__ or "").strip().partition("\n")[0]
    except MissingDependency:
        return ""
