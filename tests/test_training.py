import json

import pytest
import torch
from conftest import DEMO
from qrkit.parsers.neural import training
from qrkit.parsers.prose import ProseParser
from qrkit.parsers.quasp import QuaspParser, trainer

from qrkit import QrkitError, Reasoner
from qrkit.reading import Training

SMALL = "cross-encoder/nli-deberta-v3-xsmall"
CUDA = pytest.param(
    "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="this machine has no CUDA device")
)


@pytest.fixture
def labelled(tmp_path):
    rows = [
        {
            "question": f"The {a} is smoother than the {b}. Which has more friction? (A) {a} (B) {b}",
            "logical_form_pretty": "qrel(smoothness, higher, world1) -> "
            "qrel(friction, higher, world1) ; qrel(friction, higher, world2)",
            "world_literals": {"world1": a, "world2": b},
            "answer_index": 1,
        }
        for a in ("ice", "glass", "tile", "silk")
        for b in ("sand", "rug", "lawn", "felt")
    ]
    (path := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.mark.parametrize("device", ["cpu", CUDA])
def test_a_trained_folder_can_be_used(cli, labelled, tmp_path, device):
    done = cli(
        "train", labelled, "--out", "model", "--encoder", SMALL, "--epochs", 4, "--generated", 0, "--device", device
    )
    assert done.returncode == 0, done.stderr
    record = json.loads((tmp_path / "model/model.json").read_text())
    assert (record["format_version"], record["encoder"], record["settings"]["epochs"]) == (2, SMALL, 4)
    assert record["data"][0]["file"].endswith("rows.jsonl")
    assert sorted(path.suffix for path in (tmp_path / "model").iterdir()) == [".json", ".safetensors"]
    assert Reasoner(model=tmp_path / "model").solve(DEMO).parser == "quasp"


def test_an_interrupted_run_keeps_the_old_model_and_resumes_exactly(labelled, tmp_path, monkeypatch):
    job = Training(files=(labelled,), out=tmp_path / "model", encoder=SMALL, epochs=2, device="cpu")
    QuaspParser.train(job)
    whole = {path.name: path.read_bytes() for path in job.out.iterdir()}
    steps, loss_of = iter(range(3)), trainer.loss_of

    def interrupted(*arguments):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        return loss_of(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "CHECKPOINT_SECONDS", 0)
        patch.setattr(trainer, "loss_of", interrupted)
        QuaspParser.train(job)
    assert all((job.out / name).read_bytes() == data for name, data in whole.items())
    with pytest.raises(QrkitError, match="other data or settings"):
        QuaspParser.train(job.model_copy(update={"resume": True, "seed": 1}))
    QuaspParser.train(job.model_copy(update={"resume": True}))
    assert {path.name: path.read_bytes() for path in job.out.iterdir()} == whole


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("{", "not JSON"),
        ('{"question": "Why?"}', "needs"),
        ('{"question": "Why?", "logical_form_pretty": "qrel(sped, lower, a) -> qrel(heat, lower, a)"}', "'speed'"),
        ('{"question": "Why?", "world_literals": 3}', "world_literals"),
    ],
)
def test_a_malformed_row_is_named(labelled, tmp_path, row, message):
    labelled.write_text(f"{labelled.read_text()}\n{row}")
    with pytest.raises(QrkitError, match=f"rows.jsonl:17: .*{message}"):
        QuaspParser.train(Training(files=(labelled,), out=tmp_path / "model"))


def test_training_the_prose_reader(tmp_path):
    ends = {"cause": ("Rain", "more", "rain"), "effect": ("dust", "less", "dust")}
    link = {end: dict(zip(("phrase", "direction", "property"), values, strict=True)) for end, values in ends.items()}
    sentences = [{"text": "Rain keeps dust down.", "links": [link]}, {"text": "I like it.", "links": []}]
    (tmp_path / "rows.jsonl").write_text(json.dumps({"sentences": sentences}))
    ProseParser.train(Training(files=(tmp_path / "rows.jsonl",), out=tmp_path / "model", encoder=SMALL, epochs=25))
    answer = Reasoner(model=tmp_path / "model").solve(
        "Hull has more rain than Kent. Which has more dust?", "Rain keeps dust down."
    )
    assert answer.answer == "Kent"
