"""Scoring explanations against WIQA's rows, as the QUARTET paper does."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal

from .evaluation import percent
from .forms import Frozen
from .results import Explanation
from .rows import Row

NO_EFFECT_SHARE = 0.51
"""In the paper's test set. The dev file has a third of each answer, so it is reweighted."""

_WAYS = {"RESULTS_IN": "more", "RESULTS_IN_OPP": "less", "NO_EFFECT": "no_effect"}


class _Question(Frozen):
    answer_label: Literal["more", "less", "no_effect"]


class _Explained(Frozen):
    i: int
    j: int
    di: Literal["RESULTS_IN", "RESULTS_IN_OPP", "NO_EFFECT"]


class _Labels(Frozen):
    question: _Question
    explanation: _Explained | None = None
    metadata: dict[str, object] | None = None


def score_explanations(results: Iterable[tuple[Row, Explanation]]) -> dict[str, object]:
    """Only the rows that have an `explanation` count, if any has."""
    tallies: dict[bool, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for row, result in results:
        labels = row.validated(_Labels)
        right = Counter(rows=1, accuracy=result.effect == labels.question.answer_label)
        if wanted := labels.explanation:
            right.update(i=result.i == wanted.i, j=result.j == wanted.j, di=result.di == _WAYS[wanted.di])
        side = "no_effect" if labels.question.answer_label == "no_effect" else "effect"
        for group in (side, f"type {(labels.metadata or {}).get('question_type', '')}"):
            tallies[wanted is not None][group].update(right)
    explained = True in tallies
    groups = tallies[explained]
    weights = {
        side: w for side, w in (("no_effect", NO_EFFECT_SHARE), ("effect", 1 - NO_EFFECT_SHARE)) if side in groups
    }

    def reweighted(*fields: str) -> float | None:
        total = sum(w * groups[side][field] / groups[side]["rows"] for side, w in weights.items() for field in fields)
        return percent(total, sum(weights.values()) * len(fields))

    report: dict[str, object] = {
        "questions": sum(groups[side]["rows"] for side in weights),
        "accuracy": reweighted("accuracy"),
    }
    if explained:
        report |= {field: reweighted(field) for field in ("i", "j", "di")}
        report["explanation"] = reweighted("i", "j", "di", "accuracy")
    kinds = {group[5:]: tally for group, tally in sorted(groups.items()) if group.startswith("type ") and group[5:]}
    return report | {
        "accuracy_by_kind": {kind: percent(tally["accuracy"], tally["rows"]) for kind, tally in kinds.items()}
    }
