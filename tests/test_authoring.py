import json
import os
import resource
import subprocess
import sys

import pexpect
import pytest

from qrkit import QrkitError, Reasoner, Theory, checking
from qrkit.authoring.draft import Draft, parse_link
from qrkit.sentences import split_sentences

START = "# Mine.\nq+(rain, mud)  # always\n"
PASSAGE = """I have kept bees for ten years. More flowers mean more nectar. The more nectar there is, the
more honey the bees make. My hives are painted blue. Pesticide use reduces the number of flowers."""


@pytest.fixture
def mine(tmp_path):
    (path := tmp_path / "t.qr").write_text(START)
    return path


def test_flags_extend_a_file_once(cli, mine):
    command = ["author-theory", mine, "--property", "mud", "--higher", "muddier, boggier", "--lower", "drier"]
    command += ["--link", "q-(mud, pace)", "--link", 'q+("a \\"b\\"", mud) "one\\ntwo"', "--extends", "friction"]
    assert "+q-(mud, pace)" in cli(*command, "--dry-run").stdout
    assert mine.read_text() == START
    assert cli(*command).returncode == 0
    written, theory = mine.read_text(), Theory.load(mine)
    assert written.startswith(START)
    assert theory.by_name["mud"].higher == ("muddier", "boggier") and "friction" in theory.by_name
    assert (theory.links[-1].cause, theory.links[-1].note) == ('a "b"', "one\ntwo")
    assert cli(*command).stdout == "Nothing to change.\n"
    assert mine.read_text() == written


def test_one_link_answers_and_its_reverse_reverses(cli, tmp_path):
    questions = ["Tea costs more than milk. Which is in greater demand?", "If the price drops, what happens to demand?"]
    for link, expected in [("q-(price, demand)", ["milk", "higher"]), ("q+(price, demand)", ["Tea", "lower"])]:
        cli("author-theory", "t.qr", "--link", link, "--replace")
        with Reasoner(tmp_path / "t.qr") as reasoner:
            assert [answer.answer for answer in reasoner.solve_many(questions)] == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_windows_file_stays_one(mine, encoding):
    mine.write_text(START, encoding=encoding, newline="\r\n")
    draft = Draft(mine)
    draft.add_link(parse_link("q-(mud, café)"))
    draft.save()
    assert mine.read_bytes() == f"{START}q-(mud, café)\n".replace("\n", "\r\n").encode(encoding)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--link", "q+(a, b)", "--link", "q(a b)"], "--link:1:1"),
        (["--link", 'q+(a, b) include "x"'], "one link"),
        (["--property", " "], "cannot be empty"),
        (["--higher", "more"], "--property"),
        (["--extends", "t.qr"], "cycle"),
        ([], "--link"),
    ],
)
def test_bad_flags_change_nothing(cli, mine, arguments, message):
    done = cli("author-theory", mine, *arguments)
    assert (done.returncode, mine.read_text()) == (2, START)
    assert message in done.stderr


def test_a_change_that_breaks_an_expectation_is_refused(cli, mine):
    mine.write_text(text := START + "expect qrel(rain, higher, w) -> qrel(mud, higher, w)\n")
    assert cli("author-theory", mine, "--link", "q-(rain, mud)").returncode == 1
    assert mine.read_text() == text


def test_a_read_only_file(cli, mine):
    mine.chmod(0o444)
    assert "read-only" in cli("author-theory", mine, "--link", "q+(a, b)").stderr
    assert mine.read_text() == START


def test_a_full_disk(mine):
    done = subprocess.run(
        [sys.executable, "-m", "qrkit", "author-theory", mine, "--link", "q+(a, b)"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, mine.read_text(), os.listdir(mine.parent)) == (2, START, ["t.qr"])
    assert "cannot write" in done.stderr


def test_a_file_changed_meanwhile(mine):
    draft = Draft(mine)
    draft.add_link(parse_link("q+(a, b)"))
    mine.write_text("# theirs")
    with pytest.raises(QrkitError, match="someone else"):
        draft.save()
    assert mine.read_text() == "# theirs"


def converse(arguments, exchanges):
    child = pexpect.spawn(
        sys.executable, ["-m", "qrkit", "author-theory", *map(str, arguments)], encoding="utf-8", timeout=120
    )
    for prompt, typed in exchanges:
        child.expect_exact(prompt)
        child.send(typed)
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus


def test_the_dialogue(tmp_path):
    question = "Tea has a higher price than milk. Which has more demand?\r"
    exchanges = [
        *[("next?", "p\r"), ("Name", "price\r"), ("Other names", "cost\r"), ("more of", "dearer\r"), ("less of", "\r")],
        *[("next?", "l\r"), ("Cause", "pr\t\r"), ("Effect", "demand\r"), ("When price goes up", "up\r"), ("Why", "\r")],
        *[("next?", "t\r"), ("Question", question), ("Answer: Tea", "")],
        *[("next?", "l\r"), ("Cause", "prices\r"), ("already a property called price", "y\r"), ("Effect", "demand\r")],
        *[("goes up", "down\r"), ("Why", "\r"), ("Replace it?", "y\r")],
        *[("next?", "t\r"), ("Question", question), ("Answer: milk", ""), ("next?", "s\r")],
    ]
    assert converse([tmp_path / "t.qr"], exchanges) == 0
    assert Theory.load(tmp_path / "t.qr") == Theory.parse(
        "property price {names: cost higher: dearer} q-(price, demand)"
    )


def test_ctrl_c_in_the_dialogue(mine):
    exchanges = [("next?", "l\r"), ("Cause", "a\r"), ("Effect", "b\r"), ("up", "u\r"), ("Why", "\r"), ("next?", "\x03")]
    assert converse([mine], [*exchanges, ("as it was", "")]) == 130
    assert mine.read_text() == START


def test_a_theory_from_prose(cli, tmp_path):
    (tmp_path / "bees.txt").write_text(PASSAGE)
    assert cli("author-theory", "t.qr", "--from-text", "bees.txt", "--yes").returncode == 0
    theory = Theory.load(tmp_path / "t.qr")
    assert [link.note for link in theory.links] == [split_sentences(PASSAGE)[n] for n in (1, 2, 4)]
    with Reasoner(theory) as reasoner:
        assert reasoner.solve("Kent uses more pesticide than Devon. Which gets more honey?").answer == "Devon"
    assert cli("author-theory", "t.qr", "--from-text", "bees.txt", "--yes").stdout == "Nothing to change.\n"


def test_drafted_links_are_approved_one_by_one(tmp_path):
    (tmp_path / "bees.txt").write_text(PASSAGE)
    exchanges = [("Add it?", "n\r"), ("Add it?", "n\r"), ("Add it?", "flip\r")]
    assert converse([tmp_path / "t.qr", "--from-text", tmp_path / "bees.txt"], exchanges) == 0
    assert [link.sign for link in Theory.load(tmp_path / "t.qr").links] == ["+"]


def test_prose_with_no_link(cli, tmp_path):
    (tmp_path / "p.txt").write_text("My hives are painted blue. I bought them in May.")
    assert "states no link" in cli("author-theory", "t.qr", "--from-text", "p.txt", "--yes").stderr
    assert not (tmp_path / "t.qr").exists()


def test_a_given_sentence(cli):
    rule, stem = "The higher the altitude, the lower the air pressure.", "As Kim climbs a mountain, the air pressure"
    row = {"para": rule, "question": {"stem": stem, "choices": [{"text": "rises"}, {"text": "falls"}]}}
    answer = json.loads(cli("solve", "--file", "-", "--min-confidence", 0, stdin=json.dumps(row)).stdout)
    assert answer["choice"] == "B"
    assert rule in answer["proof"][-1]["text"]


def test_a_given_sentence_overrides_the_theory():
    question = "The rug is smoother than the floor. Which has more heat?"
    with Reasoner("friction") as reasoner:
        assert reasoner.solve(question).answer == "the floor"
        assert reasoner.solve(question, given="More friction means less heat.").answer == "The rug"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("q+(a, b)\nproperty c {}", [("unlinked", 2)]),
        ("q+(tide_height, b)\nq+(tideHeights, b)", [("duplicate", 1)]),
        ("q+(temperature, b)\nq+(temprature, b)", [("duplicate", 2)]),
        ("q+(protein10, protein11) q+(heat, heart) q+(export, import)", []),
        ("q+(a, b)\ncontext x { i-(a, b) }", [("contradiction", 2)]),
        ("context x { q+(a, b) } context y { q-(a, b) }", []),
        ("q+(a, b) property a { higher: big }\nproperty b { lower: Big }", [("word", 2)]),
        ("q+(a, b)\nproperty a { higher: odd lower: odd }", [("word", 2)]),
        ("q+(a, b)\nexpect qrel(a, higher, w) -> qrel(c, higher, w)", [("expect", 2)]),
    ],
)
def test_the_linter(pipeline, text, expected):
    found = checking.problems(pipeline.engine, Theory.parse(text))
    assert [(problem.kind, problem.source) for problem in found] == [(kind, f"<theory>:{n}") for kind, n in expected]


@pytest.mark.parametrize(
    "text",
    [
        "Rain falls, e.g. in May. Rivers rise. Fields flood.",
        "Rain falls, e.g. in\r\nMay. Rivers rise.\r\n\r\nFields flood.",
        "1. Rain falls, e.g. in May.\n2. Rivers rise.\n3) Fields flood.\n",
        "1. Rain falls, e.g. in May. 2. Rivers rise. 3. Fields flood.",
        "- Rain falls, e.g. in\n  May\n- Rivers rise\n• Fields flood",
        "Rain falls, e.g. in May\nRivers rise\nFields flood",
    ],
)
def test_sentences_however_they_are_laid_out(text):
    assert [sentence.rstrip(".") for sentence in split_sentences(text)] == [
        "Rain falls, e.g. in May",
        "Rivers rise",
        "Fields flood",
    ]
