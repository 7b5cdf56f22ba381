"""Finding front ends, through the `qrkit.parsers` entry-point group."""

import inspect
import logging
from importlib import metadata
from itertools import pairwise
from typing import Any, NamedTuple

from .errors import MissingDependency, QrkitError, unknown

GROUP = "qrkit.parsers"

log = logging.getLogger("qrkit")


class Loaded(NamedTuple):
    name: str
    parser: Any


def names() -> list[str]:
    return sorted(metadata.entry_points(group=GROUP).names)


def parser_class(name: str) -> Any:
    """Import a front end. That is cheap: its class loads what is heavy when it is built."""
    entries = metadata.entry_points(group=GROUP)
    if name not in entries.names:
        raise QrkitError(unknown("parser", name, entries.names))
    try:
        return entries[name].load()
    except Exception as error:  # a broken plugin must not take the others down
        raise MissingDependency(f"the parser {name!r} cannot be imported: {error}") from error


def missing(name: str) -> str | None:
    """What has to be installed before this front end can run, if anything."""
    try:
        reason: str | None = getattr(parser_class(name), "missing", lambda: None)()
    except MissingDependency as error:
        return str(error)
    return reason


def candidates(ability: str) -> list[str]:
    """The installed front ends that have this method and offer to be the default, best first."""
    classes = {name: parser_class(name) for name in names() if not missing(name)}
    ranked = {name: cls.priority for name, cls in classes.items() if hasattr(cls, ability) and hasattr(cls, "priority")}
    return sorted(ranked, key=lambda name: -ranked[name])


def build(name: str, **settings: object) -> Loaded:
    """Start a front end, passing it those of the settings that it takes."""
    cls = parser_class(name)
    if reason := missing(name):
        raise MissingDependency(reason)
    taken = inspect.signature(cls).parameters
    return Loaded(name, cls(**{key: value for key, value in settings.items() if key in taken}))


def best(ability: str, **settings: object) -> Loaded:
    """Start the best front end with this method, falling back to the next when one cannot start."""
    ranked = candidates(ability)
    for name, fallback in pairwise(ranked):
        try:
            return build(name, **settings)
        except MissingDependency as error:
            log.warning("%s\nUsing the parser %s instead of %s.", error, fallback, name)
    if not ranked:
        raise MissingDependency("this needs the neural parsers: pip install 'qrkit[neural]'")
    return build(ranked[-1], **settings)
