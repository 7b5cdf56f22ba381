"""Reading and writing users' files."""

import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

import webencodings

from . import limits
from .errors import QrkitError

STDIN = Path("-")


@contextmanager
def reporting(action: str, path: Path) -> Iterator[None]:
    """Turn a failure to read or write `path` into a message."""
    try:
        yield
    except OSError as error:
        raise QrkitError(f"cannot {action} {path}: {error.strerror or error}") from error
    except UnicodeError as error:
        raise QrkitError(f"cannot {action} {path}: its text encoding is not UTF-8; save it as UTF-8") from error


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    with reporting("read", path), nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
        yield file


def read_bytes(path: Path) -> bytes:
    with opened(path) as file:
        if (
            os.fstat(file.fileno()).st_size > limits.FILE_BYTES
            or len(data := file.read(limits.FILE_BYTES)) == limits.FILE_BYTES
        ):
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


def write_atomically(path: Path, data: bytes) -> None:
    """The file is either wholly replaced or left as it was. It keeps its permissions, and a link stays a link."""
    with reporting("write", path):
        target = path.resolve()
        # Root may write anywhere, but a file marked read-only was still meant to be left alone.
        if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise QrkitError(f"cannot write {path}: it is read-only")
        if target.exists() and not target.is_file():
            raise QrkitError(f"cannot write {path}: it is not an ordinary file")
        draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
