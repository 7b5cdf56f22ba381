import json

import pytest
from conftest import DEMO
from qrkit.parsers.layout import find_options

from qrkit import Reasoner

STORY = "The ice is smoother than the gravel. "


@pytest.fixture(scope="module")
def reasoner():
    with Reasoner("quarel", parser="ccg") as shared:
        yield shared


@pytest.mark.parametrize(
    ("question", "choice", "answer"),
    [
        (DEMO, None, "the hall carpet"),
        (STORY + "A puck slides faster on (A) the gravel (B) the ice", "B", "the ice"),
        (STORY + "The gravel has (A) more friction or (B) less friction.", "A", "more friction"),
        (STORY + "So _____ has less friction. (A) ice (B) gravel", "A", "ice"),
        (STORY + "Which has more friction, the ice or the gravel?", None, "the gravel"),
        (STORY + "Does the gravel have more friction?", None, "yes"),
        (STORY + "Is a puck slower on the ice?", None, "no"),
        ("A sled does not go as fast on grass as on snow. Which is rougher?", None, "grass"),
        ("A cart is slow on sand but fast on tarmac. (A) sand is rougher (B) tarmac is rougher", "A", "sand is rougher"),
        ("If friction increases, what happens to speed?", None, "lower"),
        ("What happens to the heat if the floor gets smoother?", None, "lower"),
        ("If the track gets rougher, will the train be faster or slower?", None, "lower"),
    ],
)  # fmt: skip
def test_reads(reasoner, question, choice, answer):
    result = reasoner.solve(question)
    assert (result.choice, result.answer) == (choice, answer), result


def test_a_reading_that_the_theory_cannot_answer_is_reported(reasoner):
    result = reasoner.solve("The oak is thicker than the birch. Which is louder?")
    assert result.status == "undetermined"
    assert result.reason.startswith("no chain joins thickness to loudness.")
    assert "qrkit author-theory my.qr --extends quarel --link 'q+(thickness, loudness)'" in result.reason


@pytest.mark.parametrize(
    "options",
    [" (A) ice (B) wet sand", " a) ice, or b) wet sand.", " A. ice B. wet sand", " 1) ice 2) wet sand",
     "\nA. ice\nB. wet sand\n", "\r\n1. ice\r\n2. wet sand", "\n- ice\n- wet sand", " [a] ice [b] wet sand?"],
)  # fmt: skip
def test_options_as_people_type_them(options):
    text = "Which is rougher?" + options
    assert [text[start:end] for start, end in find_options(text).options] == ["ice", "wet sand"]


@pytest.mark.parametrize(
    "text",
    ["It is fast on ramp A. It is slow on ramp B. Which is rougher?", "Ramp (A) beats ramp (B) today. Which won?"],
)
def test_labels_in_a_story_are_no_options(text):
    assert not find_options(text).options


def test_quarel_dev(cli, data):
    report = json.loads(cli("eval", data / "quarel/dev.jsonl", "--parser", "ccg", "--json").stdout)
    assert report["accuracy_with_refusals_as_half"] >= 70
    assert report["accuracy_of_answered"] >= 85
