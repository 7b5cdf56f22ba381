"""Scoring answers against a labelled file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from .form_reader import parse_form
from .form_scoring import MISTAKES, labelled_form, mistake
from .forms import option_letter
from .results import Answer, Pushes, WhatIf
from .rows import Row

_FILLER = {"the", "a", "an", "s", "my", "our", "one", "in", "on", "at", "of"}


def labelled_option(row: Row) -> int | None:
    """The index of the right option, or None when the right result is a refusal."""
    fields = row.fields
    if row.problem:
        raise row.error(row.problem)
    if fields.get("form") == "none":
        return None
    if type(index := fields.get("answer_index")) is int and index >= 0:
        return index
    if fields.get("answerKey") in ("A", "B", "C", "D"):
        return "ABCD".index(fields["answerKey"])
    raise row.error('the row has no label: it needs "answer_index" or "answerKey"')


def _words(phrase: str) -> set[str]:
    return set(re.findall(r"\w+", phrase.casefold())) - _FILLER


def world_named(phrase: str, row: Row) -> str | None:
    """The labelled world whose wordings overlap most with `phrase`."""
    mentions = row.fields.get("world_mentions") or {}
    overlap = {
        world: max(
            len(_words(phrase) & _words(wording)) / (len(_words(phrase) | _words(wording)) or 1)
            for wording in [literal, *mentions.get(world, [])]
        )
        for world, literal in (row.fields.get("world_literals") or {}).items()
    }
    best = [world for world, share in overlap.items() if share > 0 and share == max(overlap.values())]
    return best[0] if len(best) == 1 else None


def is_right(answer: Answer, row: Row) -> bool:
    index = labelled_option(row)
    if index is None or answer.answer is None:
        return index is None and answer.status not in {"answered", "error"}
    match row.fields.get("form"):
        case "which":
            return world_named(answer.answer, row) == f"world{index + 1}"
        case "how":
            return answer.answer == ("lower" if index else "higher")
        case "yesno":
            return answer.answer == ("no" if index else "yes")
    return answer.choice == option_letter(index)


def percent(part: float, whole: float) -> float | None:
    return round(100 * part / whole, 2) if whole else None


def score(results: Iterable[tuple[Row, Answer]]) -> dict[str, object]:
    """Shares are percentages. Rows that should be refused count only towards `none_refused`."""
    count: Counter[str] = Counter()
    kinds: dict[str, Counter[bool]] = defaultdict(Counter)
    mistakes: Counter[str | None] = Counter()
    for row, answer in results:
        right = is_right(answer, row)
        count["errors"] += answer.status == "error"
        if labelled_option(row) is None:
            count.update(none=1, refused=right)
            continue
        count.update(questions=1, answered=answer.status == "answered", right=right)
        if kind := row.fields.get("kind") or row.fields.get("form"):
            kinds[str(kind)][right] += 1
        if labelled := labelled_form(row):
            mistakes[mistake(parse_form(answer.lf) if answer.lf else None, labelled)] += 1
    total, answered, right_count = count["questions"], count["answered"], count["right"]
    report: dict[str, object] = {
        "questions": total,
        "accuracy": percent(right_count, total),
        "answered": percent(answered, total),
        "accuracy_of_answered": percent(right_count, answered),
        "accuracy_with_refusals_as_half": percent(right_count + (total - answered) / 2, total),
        "rows_in_error": count["errors"],
    }
    if count["none"]:
        report["none_refused"] = percent(count["refused"], count["none"])
    if mistakes:
        report["exact_form"] = percent(mistakes[None], mistakes.total())
        report["form_errors"] = {kind: mistakes[kind] for kind in MISTAKES}
    if kinds:
        report["accuracy_by_kind"] = {kind: percent(kinds[kind][True], kinds[kind].total()) for kind in sorted(kinds)}
    return report


def score_interventions(results: Iterable[tuple[Row, WhatIf]]) -> dict[str, object]:
    """A reading is right when its `more`, `less` and `on` all are."""
    count: Counter[str] = Counter()
    for row, result in results:
        labelled, answered = row.validated(Pushes), result.status == "answered"
        right = answered and all(set(names) == set(getattr(result.reading, field)) for field, names in labelled)
        count.update(questions=1, answered=answered, right=right)
    return {
        "questions": count["questions"],
        "accuracy": percent(count["right"], count["questions"]),
        "answered": percent(count["answered"], count["questions"]),
        "accuracy_of_answered": percent(count["right"], count["answered"]),
    }
