"""The accuracies that `qrkit eval` alone does not give: python -m benchmarks.accuracy CHECK [MODEL_FOLDER]"""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from qrkit.parsers.layout import find_options

from qrkit import Theory, evaluation, rows
from qrkit.form_scoring import labelled_form
from qrkit.given import NO_THEORY
from qrkit.pipeline import Pipeline, Query
from qrkit.statements import Property
from qrkit.theory import assemble

from .measure import DATA

UNSEEN = {
    "weight",
    "acceleration",
    "mass",
    "gravity",
    "flexibility",
    "breakability",
    "exerciseIntensity",
    "amountSweat",
}


def accuracy(pipeline: Pipeline, labelled: Iterable[rows.Row], theory_of: Callable[[rows.Row], Theory]) -> str:
    labelled = list(labelled)
    answers = pipeline.solve_many((Query(theory_of(row), row.question()) for row in labelled), min_confidence=0)
    report = evaluation.score(zip(labelled, answers, strict=True))
    return f"{report['accuracy']}% of {report['questions']} questions"


def names_only(pipeline: Pipeline) -> None:
    """Unseen theories, with their word lists removed."""
    labelled = [row for row in rows.read_rows(DATA / "domains/dev.jsonl") if row.fields["form"] != "none"]
    full = {path: Theory.load(DATA / "domains" / path) for path in {row.fields["theory"] for row in labelled}}
    bare = {
        path: assemble([*(Property(name=name) for name in theory.by_name), *theory.links])
        for path, theory in full.items()
    }
    print(accuracy(pipeline, labelled, lambda row: bare[row.fields["theory"]]))


def unseen_properties(pipeline: Pipeline) -> None:
    """QuaRel's questions on eight properties. Pass build/quasp-unseen, which was trained on none of them."""
    quarel = Theory.load("quarel")
    labelled = [row for split in ("train", "dev") for row in rows.read_rows(DATA / f"quarel/{split}.jsonl")]
    about = [
        row for row in labelled if (form := labelled_form(row)) and UNSEEN & {atom.property for atom in form.atoms()}
    ]
    print(accuracy(pipeline, about, lambda _: quarel))


def swapped(pipeline: Pipeline) -> None:
    """QuaRel's dev questions, with their two options in the other order."""
    quarel, pairs = Theory.load("quarel"), []
    for text in (row.question() for row in rows.read_rows(DATA / "quarel/dev.jsonl")):
        if len(spans := find_options(text).options) == 2:
            (a, b), (c, d) = spans
            pairs += [text, text[:a] + text[c:d] + text[b:c] + text[a:b] + text[d:]]
    answers = [
        answer.answer for answer in pipeline.solve_many((Query(quarel, text) for text in pairs), min_confidence=0)
    ]
    print(
        f"the same text is chosen in {sum(map(str.__eq__, map(str, answers[::2]), map(str, answers[1::2])))} of {len(pairs) // 2}"
    )


def prose(pipeline: Pipeline) -> None:
    """Theories drafted from passages and accepted unread."""
    questions = [row for row in rows.read_rows(DATA / "domains/dev.jsonl") if row.fields["form"] in ("choice", "which")]
    count: Counter[tuple[bool, bool]] = Counter()
    asked = []
    for passage in rows.read_rows(DATA / "domains/prose-dev.jsonl"):
        sentences = passage.fields["sentences"]
        draft = pipeline.front_ends.call(
            "read_links", " ".join(sentence["text"] for sentence in sentences), NO_THEORY, False
        )
        notes = {link.note for link in draft.links}
        count.update((bool(sentence["links"]), sentence["text"] in notes) for sentence in sentences)
        asked += [
            row._replace(fields=row.fields | {"draft": draft})
            for row in questions
            if row.fields["theory"] == passage.fields["theory"]
        ]
    print(f"sentences with a link kept: {count[True, True]} of {count[True, True] + count[True, False]}")
    print(f"other sentences passed over: {count[False, False]} of {count[False, False] + count[False, True]}")
    print(f"drafts answer {accuracy(pipeline, asked, lambda row: row.fields['draft'])}")


CHECKS = {check.__name__.replace("_", "-"): check for check in (names_only, unseen_properties, swapped, prose)}

if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or sys.argv[1] not in CHECKS:
        raise SystemExit(f"{__doc__}\nCHECK is one of {', '.join(CHECKS)}")
    CHECKS[sys.argv[1]](Pipeline(model=Path(sys.argv[2]) if sys.argv[2:] else None))
