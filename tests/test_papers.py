import json
import subprocess
import sys

import pytest
from conftest import ROOT

from benchmarks.papers.quasp_plus import grouped
from benchmarks.papers.tagging import BEGINS, ENDS, INSIDE, OUTSIDE, readings_of, tags_of
from benchmarks.papers.wiqa import LESS, MORE, Question


def papers(*arguments):
    command = [sys.executable, "-m", "benchmarks.papers", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_a_smoke_run_of_one_system_of_each_family(data):
    systems = ["pmi", "quasp-plus", "majority", "quartet-2020"]
    results = [
        *map(json.loads, papers("--smoke", "--json", "--data", data, "--system", ",".join(systems)).stdout.splitlines())
    ]
    assert [result["system"] for result in results] == systems
    assert results[2]["accuracy"] == 51 and all(0 <= result["accuracy"] <= 100 for result in results)


@pytest.mark.parametrize(("system", "message"), [("nonesuch", "quasp-2019"), ("random", "quarel/dev.jsonl is missing")])
def test_bad_input(tmp_path, system, message):
    done = papers("--system", system, "--data", tmp_path)
    assert done.returncode == 2 and message in done.stderr


def test_mentions_are_grouped_into_two_worlds():
    words = ["wet", "sands", "or", "icy", "roads", ",", "sands", "icy", "road", "dog"]
    assert grouped(words, [(0, 2), (3, 5), (6, 7), (7, 9), (9, 10)]) == {(0, 2): 0, (6, 7): 0, (3, 5): 1, (7, 9): 1}


def test_a_chain_as_tags():
    assert tags_of(Question(tuple("abcde"), "p", "e", 1, 3, LESS, MORE)) == [
        OUTSIDE,
        BEGINS + 1,
        INSIDE + 1,
        ENDS,
        OUTSIDE,
    ]


def test_each_reading_has_its_own_tags():
    sequences = [tuple(tags_of(reading)) for reading in readings_of(Question(tuple("abc"), "p", "e"))]
    assert len(set(sequences)) == len(sequences) == 1 + 3 * 2 + 3 * 4
