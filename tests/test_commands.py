import json
import os
import shutil
import subprocess
import sys

import pytest
from conftest import DEMO, ROOT

from qrkit.theory_reader import bundled

FORM = "qrel(speed, lower, a) -> qrel(friction, higher, b) ; qrel(friction, higher, a)"


def test_json(cli):
    done = cli("solve", "--lf", FORM, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"], result["choice"], result["property"]) == (0, "answered", "B", "friction")
    assert [(option["label"], option["verdict"]) for option in result["options"]] == [
        ("A", "refuted"),
        ("B", "follows"),
    ]
    line = int(result["proof"][-1]["source"].removeprefix("quarel.qr:"))
    assert "q-(friction, speed)" in bundled()["quarel"].read_text().splitlines()[line - 1]


def test_no_answer_exits_with_1(cli):
    assert cli("solve", "--lf", FORM, "--context", "exercise").returncode == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--lf", "qrel(speed, lower"], "<lf>:1:18"),
        (["--lf", FORM.replace("speed", "sped")], "did you mean 'speed'"),
        (["--lf", FORM, "--theory", "quarrel"], "did you mean 'quarel'"),
        (["--lf", FORM, "--theory", "absent.qr"], "no such file"),
        (["--lf", FORM, "--context", "same rout"], "did you mean 'same route'"),
        ([DEMO, "--parser", "cgc"], "did you mean 'ccg'"),
        (["--file", "absent.jsonl"], "absent.jsonl"),
        (["Is the caf\udce9 warmer?"], "not UTF-8"),
        (["x" * 10_001], "the limit is 10,000"),
        ([], "give one of"),
    ],
)
def test_bad_input_exits_with_2(cli, arguments, message):
    done = cli("solve", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_without_prolog_it_says_what_to_install(cli, tmp_path):
    done = cli("solve", "--lf", FORM, env={"PATH": str(tmp_path), "LIBSWIPL_PATH": "none", "SWI_HOME_DIR": "none"})
    assert done.returncode == 3
    assert "apt-get install swi-prolog" in done.stderr


def test_a_bad_row_spoils_no_other(cli, tmp_path):
    good = [json.dumps(row).encode() for row in ({"id": "q", "question": DEMO}, {"id": 7, "lf": FORM})]
    bad = [
        b"{oops",
        b"[1]",
        b'{"lf": 3}',
        b'{"question": null}',
        b'{"question": "caf\xe9"}',
        b'{"lf": "x", "theory": "y"}',
    ]
    (tmp_path / "rows.jsonl").write_bytes(b"\xef\xbb\xbf" + b"\r\n".join([good[0], *bad, b"", good[1]]))
    done = cli("solve", "--file", "rows.jsonl", "--parser", "ccg")
    results = [(row["id"], row["status"]) for row in map(json.loads, done.stdout.splitlines())]
    assert results == [("q", "answered"), *[(None, "error")] * len(bad), (7, "answered")]
    assert done.returncode == 2


@pytest.mark.parametrize("theory", [*bundled(), *sorted((ROOT / "examples").glob("*.qr"))], ids=os.path.basename)
def test_shipped_theories_pass_their_checks(cli, theory):
    report = json.loads(cli("check", theory, "--json").stdout)
    assert report["expectations"] > 0 and report["problems"] == []


def test_a_failing_expectation(cli, tmp_path):
    (tmp_path / "t.qr").write_text("q+(a, b)\nexpect qrel(a, higher, w) -> qrel(b, lower, w)")
    done = cli("check", "t.qr")
    assert done.returncode == 1
    assert "t.qr:2: error" in done.stdout


def test_a_third_party_parser(cli, tmp_path):
    source = shutil.copytree(ROOT / "examples/plugin", tmp_path / "source")
    install = ["pip", "install", "-q", "--no-deps", "--no-build-isolation", "--target", tmp_path / "site", source]
    subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)
    env = {"PYTHONPATH": str(tmp_path / "site")}
    assert "template" in cli("parsers", env=env).stdout
    done = cli("solve", "Ice has less friction than sand. Which has more heat?", "--parser", "template", env=env)
    assert "Answer: sand" in done.stdout
    suite = [sys.executable, "-m", "pytest", "-q", ROOT / "tests/test_parser_contract.py", "-k", "template"]
    assert "5 passed" in subprocess.run(suite, env=os.environ | env, capture_output=True, text=True).stdout
