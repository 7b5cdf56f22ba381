"""Joins our labels to the public datasets: python -m benchmarks.assemble_data DOWNLOADS OUT

DOWNLOADS is a folder with the unpacked QuaRel, QuaRTz and WIQA files anywhere in it. OUT becomes the folder that
`make weights` and the benchmarks read.
"""

import hashlib
import html
import json
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from qrkit import QrkitError
from qrkit.events import cleaned
from qrkit.rows import read_rows

OURS = Path(__file__).parent / "data"

Fields = dict[str, Any]


def key_of(row: Fields) -> str | None:
    """What a label is filed under: a hash of its question, or its graph's id."""
    question = row.get("question")
    if "para_outcome_accelerate" in row:
        return f"graph {row.get('graph_id')}"
    if isinstance(question, dict) and "para_steps" in question:
        about = row.get("metadata", {})
        question = f"{about.get('para_id')} {about.get('graph_id')} {cleaned(question['stem'])}"
    return hashlib.sha256(" ".join(question.split()).encode()).hexdigest()[:12] if isinstance(question, str) else None


def _filled(label: Any, text: str) -> Any:
    """Labels hold no text: a phrase is a string of offsets, such as "@4:9"."""
    if isinstance(label, dict):
        return {name: _filled(value, text) for name, value in label.items()}
    if isinstance(label, list):
        return [_filled(value, text) for value in label]
    return text[slice(*map(int, label[1:].split(":")))] if isinstance(label, str) and label.startswith("@") else label


def labelled_text(row: Fields) -> str:
    return " ".join(html.unescape(row["paragraph"] if "paragraph" in row else str(row["question"])).split())


def _joined(downloads: Path) -> Iterator[tuple[str, Fields]]:
    labels = {row.fields["key"]: row.fields for path in sorted(OURS.glob("labels/*.jsonl")) for row in read_rows(path)}
    for path in sorted(downloads.rglob("*.jsonl")):
        for row in (row.fields for row in read_rows(path)):
            split = next((split for split in ("train", "dev") if split in path.name), None)
            if "para_anno" in row and split:
                yield f"quartz/{split}.jsonl", row
            elif label := labels.get(key_of(row)):
                yield label["file"], row | _filled(label["labels"], labelled_text(row))


def assemble(downloads: Path, out: Path) -> dict[str, int]:
    if out.exists() and any(out.iterdir()):
        raise QrkitError(f"{out} is not empty")
    found = defaultdict(list)
    for name, row in _joined(downloads):
        found[name].append(json.dumps(row, ensure_ascii=False))
    shutil.copytree(OURS / "domains", out / "domains")
    for name, lines in found.items():
        (out / name).parent.mkdir(exist_ok=True)
        (out / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return {name: len(lines) for name, lines in sorted(found.items())}


if __name__ == "__main__":
    try:
        print(assemble(*map(Path, sys.argv[1:])) if len(sys.argv) == 3 else __doc__)
    except QrkitError as error:
        sys.exit(f"error: {error}")
