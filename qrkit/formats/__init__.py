"""The files of other tools, one module for each format. A format is known by its file's ending."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from .. import files
from ..errors import QrkitError
from ..theory import Theory
from .builder import Builder

# Modules are imported on first need, because some bring a large library.
_READERS = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".xlsx"], "sheets"),
    **dict.fromkeys([".loopy", ".json"], "loopy"),
    **dict.fromkeys([".stmx", ".xmile", ".itmx", ".xml"], "xmile"),
    **{".sif": "sif", ".mdl": "vensim", ".graphml": "graphs"},
}
_WRITERS = {
    **dict.fromkeys([".dot", ".gv", ".svg", ".png"], "dot"),
    **dict.fromkeys([".mmd", ".mermaid"], "mermaid"),
    **{".csv": "edge_list", ".tsv": "edge_list", ".sif": "sif", ".loopy": "loopy", ".graphml": "graphs"},
}


def is_share_link(text: str) -> bool:
    return text.lstrip().lower().startswith(("http://", "https://", "ncase.me/"))


def read_share_link(link: str) -> Theory:
    return _read("loopy", link.encode(errors="replace"), Builder(Path("link"), origin=link))


def read(data: bytes, path: Path, origin: str, transpose: bool) -> Theory | None:
    """None if the file is to be read as `.qr`."""
    ending = path.suffix.lower()
    if ending in {".xls", ".ods", ".numbers"} or (ending in _WRITERS and ending not in _READERS):
        raise QrkitError(f"cannot read {path}: qrkit reads .qr, {', '.join(sorted(_READERS))}")
    module = _READERS.get(ending) or ("loopy" if ending != ".qr" and is_share_link(files.decode(data, path)) else None)
    return _read(module, data, Builder(path, origin, transpose)) if module else None


def _read(module: str, data: bytes, builder: Builder) -> Theory:
    import_module(f"{__name__}.{module}").read(data, builder)
    return builder.theory()


def writer(path: Path) -> Callable[[Theory], bytes]:
    """Gives the bytes of a theory in the format of `path`, with a warning for whatever that cannot hold."""
    ending = path.suffix.lower()
    if ending == ".qr":
        return lambda theory: str(theory).encode()
    if ending not in _WRITERS:
        raise QrkitError(f"cannot write {path}: its name must end in one of .qr, {', '.join(sorted(_WRITERS))}")
    return lambda theory: bytes(import_module(f"{__name__}.{_WRITERS[ending]}").write(theory, ending))
