import json

from conftest import read_jsonl

from benchmarks.assemble_data import assemble

ADDED = {
    "logical_forms",
    "logical_form_pretty",
    "lf_answer_index",
    "world_literals",
    "world_mentions",
    "cues",
    "explanation",
}
ADDED |= {"steps", "X_step", "X_direction", "Y_step", "Y_direction"}


def test_our_labels_rejoin_the_public_text(data, tmp_path):
    names = ["quarel/train.jsonl", "quartz/dev.jsonl", "wiqa/graphs-train.jsonl", "wiqa/dev.jsonl"]
    (tmp_path / "in").mkdir()
    for name in names:
        public = [
            {field: value for field, value in row.items() if field not in ADDED} for row in read_jsonl(data / name)
        ]
        (tmp_path / "in" / name.replace("/", "-")).write_text("\n".join(map(json.dumps, public)))
    assemble(tmp_path / "in", tmp_path / "out")
    for name in names:
        ours, theirs = read_jsonl(tmp_path / "out" / name), read_jsonl(data / name)
        assert len(ours) == len(theirs)
        # Runs of spaces in a phrase, and a question that is asked twice with two labels, account for the rest.
        assert sum(map(dict.__eq__, ours, theirs)) > 0.97 * len(theirs)
