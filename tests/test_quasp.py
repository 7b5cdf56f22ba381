"""The neural parser, with the shipped weights."""

import json
import shutil

import pytest
import torch
from conftest import DEMO, ROOT
from qrkit.parsers.layout import find_options
from qrkit.parsers.neural import DEFAULT_ENCODER
from qrkit.parsers.neural.encoder import shared_encoder
from qrkit.parsers.quasp.candidates import Candidates
from qrkit.parsers.quasp.quantities import find_numbers, in_words, with_units
from qrkit.parsers.quasp.reader import Reader

from qrkit import QrkitError, Reasoner, Theory
from qrkit.form_reader import parse_form

STORY = "A puck glides much farther on the ice than on the gravel path. "
WEIGHTS = ROOT / "parsers/quasp/weights"
CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def reasoner():
    with Reasoner("quarel") as shared:
        yield shared


def test_it_is_the_default_and_marks_the_worlds(reasoner):
    answer = reasoner.solve(DEMO)
    assert (answer.parser, answer.answer) == ("quasp", "the hall carpet")
    assert DEMO[slice(*answer.spans["world1"][0])] == "the kitchen floor"


@pytest.mark.parametrize(
    ("question", "choice", "answer"),
    [
        (STORY + "Which is rougher? (A) the ice (B) the gravel path", "B", "the gravel path"),
        (STORY + "Which is rougher?\na) the gravel path\nb) the ice", "A", "the gravel path"),
        (STORY + "The ice has 1. more friction or 2. less friction", "B", "less friction"),
        (STORY + "Which has less friction, the gravel path or the ice?", None, "the ice"),
        (STORY + "Does the ice have more friction?", None, "no"),
        ("If the track gets rougher, what happens to the train's speed?", None, "lower"),
        ("A marble rolls 3 metres on the rug and 90 cm on the lawn. Which has more friction? (A) the rug (B) the lawn",
         "B", "the lawn"),
        ("Tile is smoother than wood, and wood is smoother than felt. Which has the most friction? (A) wood (B) felt (C) tile",
         "B", "felt"),
        ("The ice is smoother than the sand. On the sand a sled is (A) faster and hotter (B) slower and hotter "
         "(C) slower and cooler", "B", "slower and hotter"),
    ],
)  # fmt: skip
def test_reads(reasoner, question, choice, answer):
    result = reasoner.solve(question, min_confidence=0)
    assert (result.choice, result.answer) == (choice, answer), result.lf


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no words"),
        ("Une voiture roule plus loin sur le carrelage que sur le tapis. Quelle surface frotte le plus ?", "English"),
        ("Das Auto rollt auf Fliesen weiter als auf dem Teppich. Was hat also mehr Reibung?", "English"),
        ("玩具车在厨房地板上比在地毯上滚得更远。哪个摩擦力更大？", "English"),
        (STORY * 40 + "Which is rougher?", "reads up to 400"),
        (STORY + "Which? (A) a (B) b (C) c (D) d (E) e", "reads up to 4"),
        ("The ice is smoother than the gravel.", ""),
        ("What is the capital of Peru?", ""),
    ],
)
def test_refusals(reasoner, text, reason):
    answer = reasoner.solve(text)
    assert answer.status == "not_understood"
    assert answer.reason and reason in answer.reason


def test_a_terse_note_is_english(reasoner):
    note = "toy truck rolls 2 m on carpet, 5 m on tiles. friction is greater on (A) carpet (B) tiles"
    assert reasoner.solve(note, min_confidence=0).answer == "carpet"


def test_an_unsure_reading_is_shown(reasoner):
    answer = reasoner.solve(DEMO, min_confidence=1)
    assert answer.status == "not_understood"
    assert "distance is higher for the kitchen floor" in answer.reason


def test_a_confident_reading_is_not_traded_for_an_answerable_one(reasoner):
    question = "The oak plank is thicker than the pine plank. Which one is louder?"
    assert reasoner.solve(question).reason.startswith("no chain joins thickness to loudness")


def test_a_guess_about_linked_properties_is_kept_for_a_caller_who_accepts_any(reasoner):
    question = "The oak plank is thicker than the pine plank. Which one is louder?"
    answer = reasoner.solve(question, min_confidence=0)
    assert answer.status == "answered" and answer.confidence < 0.05


@pytest.mark.parametrize(
    ("question", "probe"),
    [
        ("Which is better?", "more wind, breeze, gustier"),
        ("Which has the stronger draught, and is more blustery?", "more wind, draught, more blustery"),
        ("Which is stiller?", "more wind, breeze, gustier, not stiller"),
    ],
)
def test_a_probe_has_the_phrases_that_the_question_echoes(question, probe):
    theory = Theory.parse(
        'property wind { names: "breeze", "draught"\n higher: "gustier", "more blustery"\n lower: "calmer", "stiller" }'
    )
    assert Candidates(shared_encoder(DEFAULT_ENCODER, CPU), theory)(question)[0].probe() == probe


def test_a_model_of_format_1_reads_as_it_was_trained(tmp_path):
    folder = shutil.copytree(WEIGHTS, tmp_path / "model")
    record = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(record | {"format_version": 1}))
    assert Reasoner(model=folder).solve(DEMO).answer == "the hall carpet"
    for model, shown in ((folder, False), (WEIGHTS, True)):
        reader, text = Reader.load(model, "cpu"), STORY + "Which is bumpier?"
        [(batch, _)] = reader.evidence({0: reader.question(text, Theory.load("quarel"), find_options(text))})
        assert (reader.network.encoder.tokenize("not").ids[0] in batch[0].features.packed.ids) == shown


def test_a_missing_property_is_named():
    with Reasoner(Theory.load(ROOT / "examples/market.qr")) as market:
        answer = market.solve("Plums are more expensive than pears. Which has more vitamin C?")
    assert answer.status == "not_understood"
    assert "vitamin C" in answer.reason and "qrkit author-theory" in answer.reason


def test_a_theory_of_thousands():
    filler = [(f"gene{n}_activity", f"protein{n}_level", "+") for n in range(2000)]
    with Reasoner(Theory.from_links([*filler, ("tideHeight", "beach_width", "-")])) as large:
        assert large.solve("The tide is higher on Monday than on Friday. When is the beach wider?").answer == "Friday"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,200 miles per hour and 30 mph", ["1200 miles per hour", "30 mph"]),
        ("half an hour, then twenty-five minutes", ["0.5 hour", "25 minutes"]),
        ("9 kg per cubic metre or 2 g per litre here", ["9 kg per cubic metre", "2 g per litre"]),
        ("4.5 out of 5 and 3 out of 5", ["4.5", "3"]),
        ("5 km by road and 3 in all", ["5 km", "3 km"]),
        ("-4 degrees Celsius and 50 degrees Fahrenheit", ["-4 degrees Celsius", "50 degrees Fahrenheit"]),
        ("$2 million and $900", ["2000000 dollars", "900 dollars"]),
        ("40 stars here and 900 from there", ["40", "900"]),
    ],
)
def test_quantities(text, expected):
    assert [str(quantity) for quantity in with_units(find_numbers(text))] == expected


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (("85 cm", "1.1 m"), ("low", "high")),
        (("9", "2"), ("high", "low")),
        *((same, same) for same in [("12 inches", "1 foot"), ("3 kg", "2 m"), ("3 laps", "2 m"), ("high", "low")]),
    ],
)
def test_quantities_are_put_in_words_only_when_they_have_an_order(values, words):
    form = "qval(distance, {}, world1), qval(distance, {}, world2) -> qrel(speed, higher, world1) ; qrel(speed, higher, world2)"
    assert str(in_words(parse_form(form.format(*values)))) == form.format(*words)


def test_readings_keep_the_numbers_and_share_one_probability():
    question = (
        "The red cart goes at 12 mph and the blue cart at 5 mph. Which goes farther? (A) the red cart (B) the blue cart"
    )
    [(readings, _)] = Reader.load(None, "cpu").understand([question], Theory.load("quarel"))
    assert [str(atom.value) for atom in readings[0].form.setup] == ["12 mph", "5 mph"]
    assert readings[0].confidence > 0.8
    assert sum(reading.confidence for reading in readings) <= 1 + 1e-9


def test_without_the_encoder_the_default_falls_back(cli, tmp_path):
    offline = {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = cli("solve", DEMO, "--json", env=offline)
    assert json.loads(done.stdout)["parser"] == "ccg"
    assert "ccg instead of quasp" in done.stderr
    assert cli("solve", DEMO, "--parser", "quasp", env=offline).returncode == 3


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: next(folder.glob("*.safetensors")).write_bytes(b"cut"), "checksum"),
        (lambda folder: (folder / "model.json").write_text("{"), "damaged"),
        (
            lambda folder: (folder / "model.json").write_text('{"parser": "quasp", "format_version": 3}'),
            "upgrade qrkit",
        ),
        (lambda folder: (folder / "model.json").unlink(), "model.json"),
    ],
)
def test_bad_model_folders(tmp_path, damage, message):
    damage(folder := shutil.copytree(WEIGHTS, tmp_path / "model"))
    with pytest.raises(QrkitError, match=message):
        Reasoner(model=folder).solve(DEMO)


def test_the_shipped_weights_are_small():
    assert sum(path.stat().st_size for path in ROOT.glob("parsers/*/weights/*")) < 10_000_000


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a CUDA device")
def test_a_device_that_is_not_there():
    with pytest.raises(QrkitError, match="no cuda device"):
        Reasoner(device="cuda").solve(DEMO)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="this machine has no CUDA device")
def test_reading_on_cuda():
    assert Reasoner(device="cuda").solve(DEMO).answer == "the hall carpet"
