"""Answers a file of questions on Ray Data: python examples/ray_batch.py QUESTIONS.jsonl OUTPUT_FOLDER [PARSER]

It needs `pip install 'qrkit[ray]'`. It starts a local Ray, or joins the cluster that RAY_ADDRESS names, whose
machines each need qrkit and SWI-Prolog. Rows come out in any order, so each keeps its id.
"""

import sys

import ray

import qrkit


class Solver:
    """Each actor keeps one Reasoner, so a parser loads once."""

    def __init__(self, theory: qrkit.Theory, parser: str | None) -> None:
        self.reasoner = qrkit.Reasoner(theory, parser)

    def __call__(self, batch: dict) -> dict:
        results = list(self.reasoner.solve_many(batch["question"].tolist()))
        return {"id": batch["id"], "status": [r.status for r in results], "answer": [r.answer or "" for r in results]}


if __name__ == "__main__":
    questions, output, parser = [*sys.argv[1:], None][:3]
    ray.init(include_dashboard=False)
    actors = max(1, int(ray.cluster_resources()["CPU"]) - 1)  # one core is left for reading and writing
    ray.data.read_json(questions).map_batches(
        Solver,
        fn_constructor_args=(qrkit.Theory.load("quarel"), parser),
        compute=ray.data.ActorPoolStrategy(min_size=1, max_size=actors),
        batch_size=128,
    ).write_json(output)
