import json
import random

import networkx as nx
import pytest
from conftest import ROOT
from enumeration import forward_chains, random_theory, verdict, within
from samples import HARD

from qrkit import QrkitError, Reasoner, Theory
from qrkit.interventions import Scope, whatif
from qrkit.loops import find_loops
from qrkit.results import Pushes

MEADOW = ROOT / "examples/meadow.qr"
HARE = "q-(V, V) q-(P, P) q+(V, H) q-(H, V) q+(H, P) q-(P, H)"


def effects(result):
    return {effect.property: effect.effect for effect in result.effects}


@pytest.mark.parametrize("seed", range(8))
def test_agrees_with_enumerating_every_chain(pipeline, seed):
    rng = random.Random(seed)
    for _ in range(120):
        contexts = rng.choice([(), (), ("x", "y")])
        names, links, text = random_theory(rng, rng.randint(4, 13), contexts)
        pushes = {name: rng.choice([1, -1]) for name in rng.sample(names, rng.choice([1, 1, 2]))}
        context, limit = rng.choice([None, *contexts]), rng.choice([None, None, 2, 4])
        searched = [context] if context or not contexts else contexts
        chains = [
            c
            for at in searched
            for name in pushes
            for c in forward_chains(within(links, at), [name], pushes[name], pushes)
        ]
        asked = Pushes(more=[n for n in pushes if pushes[n] > 0], less=[n for n in pushes if pushes[n] < 0], on=[])
        result = whatif(pipeline, Theory.parse(text), asked, Scope(context, limit))
        assert set(effects(result)) == set(names) - set(pushes)
        for effect in result.effects:
            found = [(sign, length) for end, sign, length in chains if end == effect.property]
            near = [(sign, length) for sign, length in found if length <= (limit or 99)]
            shortest = {sign for sign, length in near if length == min(length for _, length in near)}
            expected = (
                ("undecided",) * 2 if found and not near else (verdict({sign for sign, _ in near}), verdict(shortest))
            )
            assert (effect.effect, effect.nearest) == expected, (text, asked, context, limit, effect.property)
            shown = set()
            for chain in effect.chains:
                path = [chain[0].cause, *(step.effect for step in chain)]
                assert (
                    [step.cause for step in chain] == path[:-1]
                    and len(set(path)) == len(path)
                    and path[-1] == effect.property
                )
                signs = [step.sign for step in chain]
                shown.add(0 if "?" in signs else pushes[path[0]] * (-1) ** signs.count("-"))
            assert not near or verdict(shown) == effect.effect


def test_past_its_bound_the_search_says_undecided():
    with Reasoner(Theory.from_links(HARD)) as reasoner:
        assert effects(reasoner.whatif(more=["start"], on=["end", "gate"])) == {"end": "undecided", "gate": "ambiguous"}


def test_a_loop_at_the_entrance_does_not_cloud_all_behind_it():
    behind = [(f"n{n}", f"n{(n * step + 1) % 3000}", "+") for n in range(3000) for step in (1, 7)]
    entrance = [("start", "gate", "+"), ("gate", "turn", "+"), ("turn", "gate", "-"), ("gate", "n0", "+")]
    with Reasoner(Theory.from_links(behind + entrance)) as reasoner:
        assert set(effects(reasoner.whatif(more=["start"])).values()) == {"more"}


def test_json(cli):
    done = cli("whatif", "--theory", MEADOW, "--less", "rabbits", "--on", "foxes", "--json")
    step = {"from": "rabbits", "to": "foxes", "sign": "+", "source": "meadow.qr:3", "over_time": False}
    assert json.loads(done.stdout)["effects"] == [
        {"property": "foxes", "effect": "less", "nearest": "less", "chains": [[step]]}
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"more": ["rabits"]}, "did you mean 'rabbits'"),
        ({"more": ["grass"], "less": ["grass"]}, "both up and down"),
        ({}, "what to push"),
        ({"more": ["grass"], "max_steps": 0}, "max-steps"),
    ],
)
def test_bad_requests(arguments, message):
    with pytest.raises(QrkitError, match=message):
        Reasoner(MEADOW).whatif(**arguments)


@pytest.mark.parametrize(
    ("question", "reading"),
    [
        ("What happens to the foxes if the rabbits die?", ([], ["rabbits"], ["foxes"])),
        ("If there is more grass, what happens to rabbits?", (["grass"], [], ["rabbits"])),
        ("What if grass increases and foxes decrease?", (["grass"], ["foxes"], [])),
    ],
)
@pytest.mark.parametrize("parser", ["ccg", None])
def test_plain_wordings(parser, question, reading):
    with Reasoner(MEADOW, parser) as reasoner:
        found = reasoner.whatif(question).reading
    assert (found.more, found.less, found.on) == reading


@pytest.mark.parametrize(
    "question",
    [
        "How does the ecosystem respond when the grass dies back?",
        "What happens to the rest of the system if there are more foxes?",
    ],
)
def test_a_general_question_watches_no_one_property(question):
    with Reasoner(MEADOW) as reasoner:
        assert reasoner.whatif(question, min_confidence=0).reading.on == []


def test_a_file_of_questions(cli):
    lines = '{"id": 1, "question": "What if the rabbits fall ill?"}\n{"id": 2}'
    good, bad = map(json.loads, cli("whatif", "--theory", MEADOW, "--file", "-", stdin=lines).stdout.splitlines())
    assert (good["reading"], bad["status"]) == ({"more": [], "less": ["rabbits"], "on": []}, "error")


def test_the_snowshoe_hare():
    plain = Reasoner(Theory.parse(HARE)).whatif(more=["V"], long_run=True)
    assert effects(plain) == dict.fromkeys("HPV", "more") and not plain.notes
    [hare] = Reasoner(Theory.parse(f"{HARE} q+(V, P)")).whatif(more=["V"], on=["H"], long_run=True).effects
    assert hare.effect == "ambiguous" and 0.60 <= hare.agreement <= 0.65


def test_long_run_assumptions_and_refusals():
    assert "limit itself" in Reasoner(MEADOW).whatif(more=["grass"], long_run=True).notes[0]
    unstable = Reasoner(Theory.parse("q+(a, a) q+(a, b)")).whatif(more=["a"], long_run=True)
    assert unstable.status == "undetermined" and "no stable model" in unstable.reason
    with pytest.raises(QrkitError, match="--context"):
        Reasoner("quarel").whatif(more=["speed"], long_run=True)
    with pytest.raises(QrkitError, match="up to 100"):
        Reasoner(Theory.from_links((str(n), str(n + 1), "+") for n in range(100))).whatif(more=["0"], long_run=True)


def test_levins_sixteen_signs(data):
    theory = Theory.load(data / "models/cm.levins.csv", transpose=True)
    published = {(link.cause, link.effect): link.sign for link in Theory.load(data / "models/cem.levins.csv").links}
    for raised in "RHxy":
        expected = {
            name: {"+": "more", "-": "less", None: "no_effect"}[published.get((raised, name))] for name in "RHxy"
        }
        assert effects(Reasoner(theory).whatif(more=[raised], long_run=True)) == expected


def test_loops_agree_with_networkx():
    rng = random.Random(0)
    for _ in range(200):
        _, links, text = random_theory(rng, rng.randint(3, 10))
        cycles = nx.simple_cycles(nx.DiGraph([link[:2] for link in links]))
        expected = {(*cycle[cycle.index(min(cycle)) :], *cycle[: cycle.index(min(cycle))]) for cycle in cycles}
        found = [tuple(loop.properties) for loop in find_loops(Theory.parse(text)).loops]
        assert set(found) == expected and found == sorted(found, key=len)


def test_loops_report_their_kinds_and_their_bound(cli, tmp_path):
    (tmp_path / "t.qr").write_text("q-(a, a) q-(a, b) q-(b, a) q?(b, c) q+(c, a)")
    assert [loop["kind"] for loop in json.loads(cli("loops", "t.qr", "--json").stdout)["loops"]] == [
        "balancing",
        "reinforcing",
        "unknown",
    ]
    assert "bound of 2 loops" in cli("loops", "t.qr", "--max-loops", 2).stderr
