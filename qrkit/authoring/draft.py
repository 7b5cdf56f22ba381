"""A theory file being edited. Its text is only added to, or changed in one sign, so comments and order survive."""

import difflib
import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import webencodings

from .. import files
from ..errors import QrkitError
from ..loading import find_theory
from ..names import quoted
from ..statements import WORD_KINDS, Link, Property
from ..theory import Theory
from ..theory_reader import bundled, parse_clauses, parse_theory


def parse_link(text: str) -> Link:
    clauses = parse_clauses(text, "--link")
    if [clause.kind for clause in clauses] != ["link"]:
        raise QrkitError(f'--link takes one link, such as "q-(price, demand)", not {text!r}')
    return Link(**clauses[0].fields)


class Draft:
    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in (".qr", ""):
            raise QrkitError(f"author-theory edits .qr files; `qrkit convert` makes one from {path.name}")
        self.path = path
        self._saved = self._on_disk()
        self.original = files.plain_newlines(files.decode(self._saved or b"", path))
        self.restore(self.original)

    def restore(self, text: str) -> None:
        """Every change comes through here, so the draft is always a theory that loads."""
        self.theory: Theory = parse_theory(text, self.path, str(self.path))
        self.text = text

    def extend(self, source: str) -> None:
        target = find_theory(source)
        name = (
            source
            if source in bundled()
            else Path(os.path.relpath(target.resolve(), self.path.resolve().parent)).as_posix()
        )
        if all(clause.kind != "include" or clause.fields["name"] != name for clause in parse_clauses(self.text, "")):
            self._append(f"include {quoted(name)}")

    def add_property(self, entry: Property) -> None:
        known = self.theory.by_name.get(entry.name)
        new = {
            kind: [w for w in dict.fromkeys(getattr(entry, kind)) if w not in getattr(known, kind, ())]
            for kind in WORD_KINDS
        }
        if known is None or any(new.values()):
            self._append(str(Property.model_validate({"name": entry.name, **new})))

    def rivals(self, link: Link) -> list[Link]:
        """The links that join the same cause to the same effect with another sign."""
        return [
            old
            for old in self.theory.links
            if (old.cause, old.effect) == (link.cause, link.effect) and old.sign != link.sign
        ]

    def add_link(self, link: Link, replace: bool = False) -> None:
        if replace and self.rivals(link):
            self._change_sign(link)
        for old in self.theory.links:
            if (
                old.head() == link.head()
                and old.context is None
                and link.note in (None, old.note)
                and link.weight in (None, old.weight)
            ):
                return
        self._append(str(link))

    def _change_sign(self, link: Link) -> None:
        text = self.text
        for kind, token, fields in parse_clauses(text, ""):
            if kind == "link" and (fields["cause"], fields["effect"]) == (link.cause, link.effect):
                text = text[: token.start_pos] + link.relation + text[token.end_pos :]
        if any(old.source.rpartition(":")[0] != self.path.name for old in self.rivals(link)):
            raise QrkitError(
                f"the link from {link.cause!r} to {link.effect!r} is in an included theory; change it there"
            )
        self.restore(text)

    def _append(self, statement: str) -> None:
        self.restore(self.text + ("" if self.text.endswith("\n") or not self.text else "\n") + f"{statement}\n")

    def diff(self) -> str:
        before, after = (text.splitlines() for text in (self.original, self.text))
        return "\n".join(difflib.unified_diff(before, after, str(self.path), str(self.path), lineterm=""))

    def save(self) -> bool:
        """Whether there was anything to write. The file keeps its encoding and its line endings."""
        if self.text == self.original:
            return False
        saved = self._saved or b""
        text, encoding = webencodings.decode(saved, "utf-8")
        mark = saved[: len(saved) - len(text.encode(encoding.name))]
        with files.reporting("write", self.path):
            data = mark + self.text.replace("\n", "\r\n" if "\r\n" in text else "\n").encode(encoding.name)
            with _locked(self.path.resolve().parent):
                if self._on_disk() != self._saved:
                    raise QrkitError(f"{self.path} was changed by someone else meanwhile, so nothing was written")
                files.write_atomically(self.path, data)
        self._saved, self.original = data, self.text
        return True

    def _on_disk(self) -> bytes | None:
        return files.read_bytes(self.path) if os.path.exists(self.path) else None


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keeps two qrkit commands from both passing the check and then both writing."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
