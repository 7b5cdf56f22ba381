"""Damaged input gives a result or a QrkitError, and nothing else. `--hypothesis-profile thorough` tries far more."""

import io
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from conftest import DEMO
from hypothesis import given
from hypothesis import strategies as st
from samples import FILES

from qrkit import QrkitError, Theory, formats
from qrkit.explaining import inquiry
from qrkit.pipeline import Query

PIECES = [
    *'",;()[]{}<>|\\\n\t-0 ',
    "\x00",
    "é",
    "1e999",
    "null",
    "INTEG(",
    "q+",
    "higher",
    "\ud800",
    "or",
    "_____",
    "(A)",
]
edits = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(["", *PIECES])), min_size=1, max_size=5)
FORM = 'qval(speed, 3 km/h, a), qval(speed, 2 mph, "b c") -> qrel(heat, lower, a, "b c") ; qval(speed, low, a)'
QUAREL = Theory.load("quarel")


def mutated(data, changes):
    for where, removed, added in changes:
        start = int(where * len(data))
        data = (
            data[:start]
            + (added if isinstance(data, str) else added.encode(errors="surrogatepass"))
            + data[start + removed :]
        )
    return data


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["a", "b", 1])
    book.save(file)
    return file.getvalue()


SAMPLES = [(name, text.encode()) for name, text, _ in FILES if name != "a.qr"]
SAMPLES += [("a.xlsx", workbook()), ("a.graphml", formats.writer(Path("a.graphml"))(Theory.parse(FILES[-1][1])))]


@pytest.mark.parametrize(("name", "data"), SAMPLES, ids=[name for name, _ in SAMPLES])
@given(changes=edits)
def test_file_readers(name, data, changes):
    with suppress(QrkitError):
        theory = formats.read(mutated(data, changes), Path(name), "", False)
        assert Theory.parse(str(theory)) == theory


@given(edits)
def test_the_theory_grammar(changes):
    text = f'property a {{ names: "b", c }} higher-than(x, y, a) include friction expect {FORM}\n{FILES[-1][1]}'
    with suppress(QrkitError):
        theory = Theory.parse(mutated(text, changes))
        assert Theory.parse(str(theory).encode().decode()) == theory


@given(changes=edits)
def test_logical_forms(pipeline, changes):
    with suppress(QrkitError):
        answer = pipeline.solve_lf(QUAREL, mutated(FORM, changes))
        assert (answer.status == "answered") != bool(answer.reason) and answer.model_dump_json()


@given(
    question=st.sampled_from([DEMO, "If ice is slicker, is it (A) faster or (B) slower?", "What if heat rises?"]),
    changes=edits,
)
def test_english(pipeline, question, changes):
    text = mutated(question, changes)
    with suppress(QrkitError):
        answer = pipeline.solve(Query(QUAREL, text), min_confidence=0)
        assert (
            all(text[start:end] for spans in answer.spans.values() for start, end in spans) and answer.model_dump_json()
        )
        pipeline.front_ends.call("read_interventions", [text], QUAREL)
        inquiry(text, text)
