"""The speed of quasp, as ratios to a stock fp32 transformers pass over the question alone."""

import sys
import time
from collections.abc import Callable

import torch
from qrkit.parsers.neural import DEFAULT_ENCODER
from transformers import AutoModel, AutoTokenizer

import qrkit
from qrkit.rows import read_rows

from .measure import DATA, median_run


def compare(
    what: str, groups: list[list[str]], ours: Callable[[list[str]], object], stock: Callable[[list[str]], object]
) -> None:
    """The two take turns, so that a busy machine slows both alike."""
    seconds = [0.0, 0.0]
    for index, group in enumerate([groups[0], *groups]):
        for side, action in enumerate((ours, stock)):
            started = time.perf_counter()
            action(group)
            seconds[side] += (time.perf_counter() - started) * (index > 0)
    mine, theirs = (1000 * total / sum(map(len, groups)) for total in seconds)
    print(f"{what}: quasp {mine:.0f} ms a question, stock {theirs:.0f} ms; {theirs / mine:.2f} times as fast")


def main(device: str = "cpu") -> None:
    questions = [row.question() for row in read_rows(DATA / "quarel/dev.jsonl")][:96]
    tokenizer = AutoTokenizer.from_pretrained(DEFAULT_ENCODER)
    model = AutoModel.from_pretrained(DEFAULT_ENCODER, dtype=torch.float32).to(device)

    @torch.inference_mode()
    def stock(texts: list[str]) -> None:
        for start in range(0, len(texts), 16):
            batch = tokenizer(sorted(texts, key=len)[start : start + 16], padding=True, return_tensors="pt")
            model(**batch.to(device)).last_hidden_state.cpu()

    with qrkit.Reasoner("quarel", "quasp", device=device) as reasoner:
        compare("one at a time", [[question] for question in questions[:40]], lambda one: reasoner.solve(*one), stock)
        compare("in batches", [questions[:48], questions[48:]], lambda many: list(reasoner.solve_many(many)), stock)
    cold = "Ice is smoother than sand. Which has more friction?"
    print(f"cold solve: {median_run('solve', cold, '--parser', 'quasp', '--device', device, runs=3)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
