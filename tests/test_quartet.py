import json
import math

import pytest
from conftest import ROOT

from qrkit import QrkitError, Reasoner
from qrkit.events import find_events
from qrkit.sentences import split_sentences

RAIN = ROOT / "examples/rain.txt"
STEPS = split_sentences(RAIN.read_text())
QUESTION = "suppose less water evaporates happens, how will it affect more rain."


@pytest.fixture(scope="module")
def reasoner():
    with Reasoner() as shared:
        yield shared


@pytest.mark.parametrize(
    "question",
    [
        "suppose the sun is hidden happens, how will it affect the clouds.",
        "What happens to the clouds if the sun is hidden?",
        "If the sun is hidden, what will happen to the clouds?",
        "Suppose the sun is hidden. How does that affect the clouds?",
        "How are the clouds affected when the sun is hidden?",
    ],
)
def test_wordings(question):
    assert find_events(question)[:2] == ("the sun is hidden", "the clouds")


@pytest.mark.parametrize("cause", ["more", "less"])
@pytest.mark.parametrize("effect", ["more", "less"])
def test_the_answer_is_the_product_of_the_proof(reasoner, cause, effect):
    result = reasoner.explain(STEPS, f"suppose {cause} water evaporates happens, how will it affect {effect} rain.")
    assert result.effect == ("more" if cause == effect else "less")
    assert math.prod(1 if step.sign == "+" else -1 for step in result.proof) == (1 if result.effect == "more" else -1)
    assert (result.i, result.di, result.dj) == (1, cause, cause) and result.i <= result.j
    assert STEPS[result.i].rstrip(".") in result.proof[0].text


def test_an_unrelated_event_gets_no_link_until_background_ties_it_in(reasoner):
    question = "suppose more guitars are sold happens, how will it affect more rain."
    result = reasoner.explain(STEPS, question)
    assert (result.effect, result.i, result.j, result.di, result.dj) == ("no_effect", -1, -1, "no_effect", "no_effect")
    assert (
        reasoner.explain(STEPS, question, given="When more guitars are sold, more water evaporates.").effect == "more"
    )


def test_published_quirks_change_nothing_but_the_numbering(reasoner):
    clean = reasoner.explain(STEPS, QUESTION)
    quirky = reasoner.explain(["", *(step.replace(",", "&#44;") for step in STEPS[:-1]), f"{STEPS[-1]})", ""], QUESTION)
    assert (quirky.effect, quirky.confidence, quirky.i, quirky.j) == (
        clean.effect,
        clean.confidence,
        clean.i + 1,
        clean.j + 1,
    )


def test_the_saved_theory_has_the_last_word(cli, tmp_path):
    first = json.loads(
        cli("whatif", "--passage", RAIN, QUESTION, "--save-theory", "t.qr", "--draw", "t.svg", "--json").stdout
    )
    assert first["effect"] == "less" and "evaporates" in (tmp_path / "t.svg").read_text()
    text = (tmp_path / "t.qr").read_text()
    (tmp_path / "t.qr").write_text(text.replace('q-("less water evaporates"', 'q+("less water evaporates"'))
    assert json.loads(cli("whatif", "--theory", "t.qr", QUESTION, "--json").stdout)["effects"][0]["effect"] == "more"


def test_rows_carry_their_own_passages(cli):
    rows = [
        {"metadata": {"ques_id": "w"}, "question": {"stem": QUESTION, "para_steps": STEPS}},
        {"id": 2, "passage": " ".join(STEPS), "question": QUESTION},
        {"id": 3, "passage": "", "question": QUESTION},
        {"id": 4, "passage": " ".join(STEPS), "question": QUESTION.replace("less water", "x , " * 120)},
    ]
    results = map(json.loads, cli("whatif", "--file", "-", stdin="\n".join(map(json.dumps, rows))).stdout.splitlines())
    assert [(result["id"], result["effect"]) for result in results] == [
        ("w", "less"),
        (2, "less"),
        (3, None),
        (4, None),
    ]


@pytest.mark.parametrize(
    ("passage", "question", "message"),
    [(" \n", QUESTION, "empty"), (STEPS, "Why?", "two events"), (STEPS * 20, QUESTION, "the limit is 450")],
)
def test_bad_input(reasoner, passage, question, message):
    with pytest.raises(QrkitError, match=message):
        reasoner.explain(passage, question)


def test_without_the_neural_extra(cli, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['torch'] = None")
    done = cli("whatif", "--passage", RAIN, QUESTION, env={"PYTHONPATH": str(tmp_path)})
    assert done.returncode == 3 and "qrkit[neural]" in done.stderr


def test_training_and_scoring(cli, tmp_path):
    graph = {
        "prompt": "Rain",
        "steps": STEPS,
        "para_outcome_accelerate": "MORE rain",
        "para_outcome_decelerate": "LESS rain",
    }
    graph |= {
        "X": "more water evaporates",
        "Y": "more clouds",
        "Z": ["it is hot"],
        "V": ["it is cold"],
        "W": [],
        "U": ["wind"],
    }
    graph |= {"Y_affects_outcome": "more", "X_step": 1, "Y_step": 2, "X_direction": "more"}
    (tmp_path / "graphs.jsonl").write_text(json.dumps(graph))
    cli("train", "graphs.jsonl", "--out", "model", "--encoder", "cross-encoder/nli-deberta-v3-xsmall", "--epochs", 30)
    question = {
        "stem": "suppose it is cold happens, how will it affect more clouds.",
        "para_steps": STEPS,
        "answer_label": "less",
    }
    (tmp_path / "dev.jsonl").write_text(
        json.dumps({"question": question, "explanation": {"i": 1, "j": 4, "di": "RESULTS_IN_OPP"}})
    )
    report = json.loads(cli("eval", "dev.jsonl", "--model", "model", "--json").stdout)
    assert (report["i"], report["j"], report["di"]) == (100, 0, 100)
