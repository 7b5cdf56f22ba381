"""Reading and writing users' files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import webencodings

from . import limits
from .errors import QrkitError


@contextmanager
def reporting(action: str, path: Path) -> Iterator[None]:
    """Turn a failure to read or write `path` into a message."""
    try:
        yield
    except OSError as error:
        raise QrkitError(f"cannot {action} {path}: {error.strerror or error}") from error
    except UnicodeError as error:
        raise QrkitError(f"cannot {action} {path}: its text encoding is not UTF-8; save it as UTF-8") from error


def read_bytes(path: Path) -> bytes:
    with reporting("read", path), path.open("rb") as file:
        if path.stat().st_size > limits.FILE_BYTES or len(data := file.read(limits.FILE_BYTES)) == limits.FILE_BYTES:
            raise QrkitError(f"{path} is larger than {limits.FILE_BYTES // 10**6} MB, which is the limit")
        return data


def decode(data: bytes, path: Path) -> str:
    """UTF-8, or the Unicode encoding that a byte-order mark names."""
    with reporting("read", path):
        return str(webencodings.decode(data, "utf-8", errors="strict")[0])


def read_text(path: Path) -> str:
    return plain_newlines(decode(read_bytes(path), path))


def plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
