"""From whatever names a theory to the theory."""

import os
from pathlib import Path

from . import files, formats
from .errors import QrkitError, unknown
from .theory import Graph, Theory
from .theory_reader import bundled, parse_theory


def find_theory(source: str | os.PathLike[str]) -> Path:
    """The file that a bundled name or a path stands for."""
    if isinstance(source, str) and source in bundled():
        return bundled()[source]
    path = Path(source)
    if os.path.exists(path):
        return path
    if path.suffix or len(path.parts) > 1:
        raise QrkitError(f"cannot read {path}: there is no such file")
    raise QrkitError(unknown("theory", str(source), [*bundled(), *(near.name for near in Path().glob("*.qr"))]))


def load_theory(source: str | os.PathLike[str] | Graph, transpose: bool) -> Theory:
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "is_directed"):
            raise QrkitError(
                f"a theory is named by text or a path, or is a networkx graph, not {type(source).__name__}"
            )
        from .formats.graphs import from_graph

        return from_graph(source)
    if isinstance(source, str) and formats.is_share_link(source):
        return formats.read_share_link(source)
    path = find_theory(source)
    data, origin = files.read_bytes(path), os.fspath(source)
    return formats.read(data, path, origin, transpose) or parse_theory(files.decode(data, path), path, origin)
