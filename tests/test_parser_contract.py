"""What every registered front end must do."""

import pytest

from qrkit import Parser, Reasoner, Theory, registry

THEORY = Theory.from_links([("rainfall", "river_level", "+"), ("river_level", "bank_space", "-")])
PLAIN = "The valley has more rainfall than the plain. Which has more bank space?"
NONSENSE = ["", "   ", "Hello there.", "?" * 50, "word " * 1999, "\x00"]


@pytest.fixture(
    scope="module", params=[name for name in registry.names() if hasattr(registry.parser_class(name), "read")]
)
def parser(request):
    return registry.build(request.param).parser


def test_implements_the_protocol(parser):
    assert isinstance(parser, Parser)
    assert list(parser.read([], THEORY)) == []


def test_readings_are_ordered_and_fit_the_theory_and_the_text(parser):
    [readings] = parser.read([PLAIN], THEORY)
    confidences = [reading.confidence for reading in readings]
    assert confidences and confidences == sorted(confidences, reverse=True)
    for reading in readings:
        assert {atom.property for atom in reading.form.atoms()} <= set(THEORY.by_name)
    for world, phrase in readings[0].worlds.items():
        assert phrase in [PLAIN[start:end] for start, end in readings[0].spans[world]]


def test_a_batch_reads_like_single_questions(parser):
    together = parser.read(["Hello.", PLAIN, ""], THEORY)
    assert len(together) == 3
    assert together[1][0].form == parser.read([PLAIN], THEORY)[0][0].form


def test_nonsense_is_refused(parser):
    with Reasoner(THEORY, parser) as reasoner:
        assert {answer.status for answer in reasoner.solve_many(NONSENSE)} == {"not_understood"}


def test_only_the_engine_answers(parser):
    reversed_theory = Theory.from_links([("rainfall", "river_level", "+"), ("river_level", "bank_space", "+")])
    with Reasoner(THEORY, parser) as first, Reasoner(reversed_theory, parser) as second:
        one, other = first.solve(PLAIN), second.solve(PLAIN)
    assert one.lf == other.lf
    assert "plain" in one.answer and "valley" in other.answer
