import json
import os
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import settings

from qrkit import Theory
from qrkit.pipeline import Pipeline

ROOT = Path(__file__).parent.parent
DEMO = "A toy car rolls farther on the kitchen floor than on the hall carpet. Which surface has more friction?"

# A shell starts background jobs with Ctrl-C ignored, and the tests of Ctrl-C would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.register_profile("thorough", deadline=None, database=None, max_examples=3000)
if settings.get_current_profile_name() != "thorough":
    settings.load_profile("seeded")


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="session")
def data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the datasets are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def pipeline():
    shared = Pipeline("ccg")
    yield shared
    shared.close()


@pytest.fixture(scope="session")
def solve(pipeline):
    """Answer a logical form from a theory's text."""
    return lambda theory, form, context=None: pipeline.solve_lf(Theory.parse(theory), form, context)


@pytest.fixture
def cli(tmp_path):
    """Run the real command in an empty folder."""

    def run(*arguments, env=None, stdin=""):
        done = subprocess.run(
            [sys.executable, "-m", "qrkit", *map(str, arguments)],
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def server():
    """The address of a real `qrkit serve`."""
    command = [sys.executable, "-m", "qrkit", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as process:
        address = re.search(r"http://\S+", process.stderr.readline())[0]
        threading.Thread(target=process.stderr.read, daemon=True).start()
        yield address
        process.terminate()
        process.wait()
