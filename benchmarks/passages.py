"""quartet on WIQA's dev file: reversals, the cost of further questions, and the whole file's memory."""

import random
import re
import time

import qrkit
from qrkit.events import find_events
from qrkit.rows import read_rows

from .measure import DATA, median_run

OPPOSITE = {"more": "less", "less": "more"}


def reversed_event(event: str) -> str | None:
    flipped, count = re.subn(r"(?i)\b(more|less)\b", lambda word: OPPOSITE[word[0].lower()], event)
    return flipped if count == 1 else None


def main() -> None:
    questions = [row.fields["question"] for row in read_rows(DATA / "wiqa/dev.jsonl")]
    linked = [
        question for question in questions if question["answer_label"] != "no_effect" and find_events(question["stem"])
    ]
    sample = sorted(random.Random(0).sample(linked, 200), key=lambda question: question["para_steps"])
    costs: dict[bool, list[float]] = {True: [], False: []}
    reversals: dict[str, list[bool]] = {"perturbation": [], "effect": []}
    with qrkit.Reasoner() as reasoner:
        reasoner.explain("Warm up.", "What happens to ice if it is warm?")
        for before, question in zip([{}, *sample], sample, strict=False):
            started = time.perf_counter()
            effect = reasoner.explain(question["para_steps"], question["stem"]).effect
            costs[before.get("para_steps") != question["para_steps"]].append(time.perf_counter() - started)
            for side, outcomes in reversals.items():
                events = find_events(question["stem"])._asdict()
                if effect in OPPOSITE and (flipped := reversed_event(events[side])):
                    stem = "suppose {perturbation} happens, how will it affect {effect}.".format(
                        **events | {side: flipped}
                    )
                    outcomes.append(reasoner.explain(question["para_steps"], stem).effect == OPPOSITE[effect])
    for side, outcomes in reversals.items():
        print(f"reversing the {side} reverses the answer in {sum(outcomes)} of {len(outcomes)} pairs")
    first, further = (1000 * sum(costs[new]) / len(costs[new]) for new in (True, False))
    print(f"first question on a passage {first:.0f} ms; further ones {further:.0f} ms")
    print(f"the whole file: {median_run('eval', str(DATA / 'wiqa/dev.jsonl'), runs=1, quiet=False)}")


if __name__ == "__main__":
    main()
