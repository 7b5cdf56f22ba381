import random

import pytest
from conftest import read_jsonl
from enumeration import comparing_chains, random_theory, verdict, within

from qrkit import QrkitError, Theory

LINE = "q+(a, b) q-(b, c)"


def verdicts(answer):
    return [option.verdict for option in answer.options]


@pytest.mark.parametrize("seed", range(8))
def test_agrees_with_enumerating_every_chain(pipeline, seed):
    rng = random.Random(seed)
    meaning = {"more": "follows", "less": "refuted", "ambiguous": "ambiguous", "unknown": "open", "no_effect": "open"}
    for _ in range(120):
        contexts = rng.choice([(), (), ("x", "y")])
        names, links, text = random_theory(rng, rng.randint(4, 9), contexts)
        observed = {name: rng.choice([1, 1, -1, -1, 0]) for name in rng.sample(names, rng.randint(1, 3))}
        context = rng.choice([None, *contexts])
        searched = [context] if context or not contexts else contexts
        chains = [chain for c in searched for chain in comparing_chains(within(links, c), observed)]
        asked = [name for name in names if name not in observed]
        setup = ", ".join(f"qval({name}, {value}, u), qval({name}, 0, v)" for name, value in observed.items())
        form = f"{setup} -> {' ; '.join(f'qrel({name}, higher, u)' for name in asked)}"
        expected = [meaning[verdict({sign for end, sign, _ in chains if end == name})] for name in asked]
        assert verdicts(pipeline.solve_lf(Theory.parse(text), form, context)) == expected, (text, form, context)


def test_statement_order_changes_no_proof(solve):
    links = ["q+(a, b)", "q+(a, c)", "q+(b, d)", "q+(c, d)"]
    form = "qrel(a, higher, w) -> qrel(d, higher, w)"
    first, second = ([step.text for step in solve(" ".join(order), form).proof] for order in (links, links[::-1]))
    assert first == second


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("qrel(a, higher, x) -> qrel(c, lower, x) ; qrel(c, higher, x)", ["follows", "refuted"]),
        ("qrel(a, higher, x) -> qrel(b, higher, x), qrel(c, higher, y) ; qrel(b, higher, x), qrel(c, higher, x)",
         ["follows", "refuted"]),
        ("qrel(a, higher, x, y), qrel(a, higher, y, z) -> qrel(c, higher, z) ; qrel(c, higher, y)", ["follows", "refuted"]),
        ("qrel(a, higher, x, y), qrel(b, higher, y, z) -> qrel(c, lower, x, z)", ["follows"]),
        ("qrel(a, higher, x) -> qrel(b, lower, y) ; qrel(b, lower, z, x)", ["open", "follows"]),
        ("qrel(a, higher, x), qval(b, 1, x), qval(b, 1.0, y) -> qrel(b, higher, x) ; qrel(c, lower, x)", ["refuted", "open"]),
        ("qval(a, 100 feet, x), qval(a, 31 m, y) -> qrel(b, higher, y)", ["follows"]),
        ("qval(a, 12 inches, x), qval(a, 1 foot, y) -> qrel(b, higher, y) ; qrel(b, higher, x)", ["open", "open"]),
        ("qval(a, 32 F, x), qval(a, 0 °C, y) -> qrel(b, higher, y) ; qrel(b, higher, x)", ["open", "open"]),
        ("qval(a, 60 miles per hour, x), qval(a, 90 km/h, y) -> qrel(b, higher, x)", ["follows"]),
        ("qval(a, 5kg, x), qval(a, 900g, y) -> qrel(b, higher, x)", ["follows"]),
        ("qval(a, 1 retry, x), qval(a, 3 retries, y) -> qrel(b, higher, y)", ["follows"]),
        ("qval(a, 1 sheep, x), qval(a, 3 goats, y) -> qrel(b, higher, y)", ["open"]),
        ("qval(a, 1 9**9**9, x), qval(a, 3 m, y) -> qrel(b, higher, y)", ["open"]),
        ("qval(a, fast, x), qval(a, slow, y) -> qrel(b, higher, x)", ["follows"]),
        ("qval(a, fast, x), qval(a, blue, y) -> qrel(b, higher, x)", ["open"]),
        ("qval(a, high, x), qval(a, low, y) -> qval(a, high, x) ; qval(a, low, x) ; qval(b, high, x)",
         ["follows", "refuted", "open"]),
    ],
)  # fmt: skip
def test_verdicts(solve, form, expected):
    assert verdicts(solve(f"{LINE} higher-than(fast, brisk, a) higher-than(brisk, slow, a)", form)) == expected


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ("qrel(a, higher, x), qrel(a, higher, y) -> qrel(b, higher, x)", "cycle"),
        ("qval(a, 1 m, x), qval(a, 1 kg, y) -> qrel(b, higher, x)", "incompatible units"),
        ("qrel(a, higher, x, x) -> qrel(b, higher, x)", "with itself"),
    ],
)
def test_impossible_setups_are_input_errors(solve, form, message):
    with pytest.raises(QrkitError, match=message):
        solve(LINE, form)


def test_two_options_that_follow_are_ambiguous(solve):
    answer = solve(LINE, "qrel(a, higher, x) -> qrel(b, higher, x) ; qrel(c, lower, x)")
    assert (answer.status, answer.choice) == ("ambiguous", None)


def test_a_balancing_loop_offers_the_forward_result(solve):
    answer = solve("q+(rabbits, foxes) q-(foxes, rabbits)", "qrel(rabbits, higher, x) -> qrel(foxes, higher, x)")
    assert answer.status == "ambiguous"
    assert "foxes is higher" in answer.reason
    assert "qrkit whatif --theory THEORY --more rabbits --on foxes" in answer.reason


def test_a_proof_gives_places_notes_and_assumptions(solve):
    proof = solve('q+(a, b) "Because."\n\ni-(a, c)', "qrel(b, higher, x) -> qrel(c, lower, x)").proof
    assert [step.source for step in proof] == ["question", "<theory>:1", "<theory>:3"]
    assert "Because." in proof[1].text and "evidence, not effect" in proof[1].text
    assert "over time, from equal starting levels" in proof[2].text


@pytest.mark.parametrize("name", ["'), halt, ('", 'say \\"hi\\"', "温度", "a\\nb", "X", "%p"])
def test_any_name_stays_a_name(solve, name):
    assert solve(f'q-("{name}", b)', f'qrel("{name}", higher, "{name}") -> qrel(b, lower, "{name}")').choice == "A"


def test_every_labelled_form_gives_its_answer(pipeline, data):
    theories = {None: Theory.load("quarel")}
    checked = 0
    for pattern in ("quarel/*.jsonl", "domains/train.jsonl", "domains/dev.jsonl", "domains/beyond-*.jsonl"):
        for row in (row for path in data.glob(pattern) for row in read_jsonl(path) if row.get("logical_form_pretty")):
            if row.get("theory") not in theories:
                theories[row["theory"]] = Theory.load(data / "domains" / row["theory"])
            for form in [row["logical_form_pretty"], *row.get("logical_forms", [])]:
                answer = pipeline.solve_lf(theories[row.get("theory")], form)
                assert answer.choice == "ABCD"[row.get("lf_answer_index", row["answer_index"])], form
                checked += 1
    assert checked > 10_000
