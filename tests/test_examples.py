import json
import os
import subprocess
import sys

import nbclient
import nbformat
from conftest import DEMO, ROOT, read_jsonl

EXAMPLES = ROOT / "examples"


def run(name, *arguments):
    env = os.environ | {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ADDRESS": "local"}
    done = subprocess.run(
        [sys.executable, EXAMPLES / name, *arguments], input="", capture_output=True, text=True, env=env, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_quiz_marker():
    marked = run("quiz_marker.py")
    assert all(
        text in marked
        for text in ("1. Right", "2. Wrong. It is the tarmac", "Friction works against motion", "3. Needs")
    )


def test_the_claim_checker():
    verdicts = [line.partition(":")[0] for line in run("claim_checker.py").splitlines()]
    assert verdicts == ["SUPPORTED", "CONTRADICTED", "UNSUPPORTED", "UNCHECKED"]


def test_the_notebook_draws():
    notebook = nbclient.execute(nbformat.read(EXAMPLES / "tour.ipynb", as_version=4), cwd=EXAMPLES)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/svg+xml" in output.get("data", {}) for output in outputs) == 3


def test_ray(tmp_path):
    (tmp_path / "in.jsonl").write_text("\n".join(json.dumps({"id": n, "question": DEMO}) for n in range(200)))
    run("ray_batch.py", tmp_path / "in.jsonl", tmp_path / "out", "ccg")
    rows = [row for path in (tmp_path / "out").iterdir() for row in read_jsonl(path)]
    assert sorted((row["id"], row["answer"]) for row in rows) == [(n, "the hall carpet") for n in range(200)]
