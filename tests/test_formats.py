import csv
import zipfile
from collections import Counter
from urllib.parse import quote
from xml.etree import ElementTree

import networkx as nx
import openpyxl
import pytest
from conftest import ROOT
from samples import FILES, LINKS, LOOPY

from qrkit import QrkitError, Reasoner, Theory, formats
from qrkit.loops import find_loops

AWKWARD = ["=1+1", "'@x", 'say "hi"', "a\\nb", "<b>&amp;</b>", "温度, 50%", "end", "-"]


def links_of(theory):
    return {(link.relation, link.cause, link.effect) for link in theory.links}


def saved(theory, path):
    path.write_bytes(formats.writer(path)(theory))
    return path


@pytest.mark.parametrize(("name", "text", "expected"), FILES, ids=[name for name, _, _ in FILES])
def test_reads(tmp_path, name, text, expected):
    (tmp_path / name).write_text(text)
    assert links_of(Theory.load(tmp_path / name)) == expected


def test_a_share_link_a_graph_and_a_workbook(tmp_path):
    assert links_of(Theory.load(f"https://ncase.me/loopy/v1.1/?data={quote(LOOPY)}")) == LINKS
    graph = nx.DiGraph([("rabbit count", "foxes", {"sign": "+"}), ("foxes", "rabbit count", {"weight": -2})])
    assert links_of(Reasoner(graph).theory) == LINKS
    book = openpyxl.Workbook()
    book.active.append(["Label", "Type"])
    connections = book.create_sheet("Connections")
    for row in (["From", "To", "Type"], ["rabbit count", "foxes", 1], [], ["foxes", "rabbit count", "opposite"]):
        connections.append(row)
    book.save(tmp_path / "kumu.xlsx")
    assert links_of(Theory.load(tmp_path / "kumu.xlsx")) == LINKS


def test_assumptions_are_reported(tmp_path, caplog):
    (tmp_path / "edges.csv").write_text("from,to,sign,colour\na,b,,red\nb,c,,red")
    (tmp_path / "matrix.csv").write_text(",a,b\na,0,1\nb,0,0")
    assert {link.relation for link in Theory.load(tmp_path / "edges.csv").links} == {"q?"}
    assert links_of(Theory.load(tmp_path / "matrix.csv", transpose=True)) == {("q+", "b", "a")}
    assert all(text in caplog.text for text in ("2 unmarked", "not read: colour", "column acts on the row"))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "from,to,sign\na,b,+\n\nb,c,sideways", "row 4 has the unknown sign 'sideways'"),
        ("a.csv", "from,to,weight\na,b,0,5", "row 2 has more cells"),
        ("a.csv", 'from,to,sign\n"a,b,+\nb,c,-', "quotation mark"),
        ("a.csv", "name,age\nAl,old", "neither an edge list"),
        ("a.csv", ",a,b\na,0,x\nb,1,0", "row 2 has the unknown sign 'x'"),
        ("a.csv", ",a,b\na,0,(0.5)\nb,1,0", "row 2 has the unknown sign"),
        ("a.sif", "a\tpp\tb", "row 1 has the unknown sign"),
        ("a.loopy", LOOPY[:40], "cut short"),
        ("a.stmx", '<!DOCTYPE x [<!ENTITY a "b">]><xmile>&a;</xmile>', "entities"),
        ("a.graphml", '<!DOCTYPE x [<!ENTITY a "b">]><graphml>&a;</graphml>', "entities"),
        ("a.mdl", "a = 1 ~~|", "no sketch"),
        ("a.xlsx", "from,to", "not a readable .xlsx"),
    ],
)
def test_errors(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(QrkitError, match=message):
        Theory.load(tmp_path / name)


def test_an_oversized_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(101_000_000))
    with pytest.raises(QrkitError, match="unpacks to more than 100 MB"):
        Theory.load(tmp_path / "a.xlsx")


@pytest.mark.parametrize("ending", [".qr", ".csv", ".tsv", ".graphml", ".sif", ".loopy"])
def test_there_and_back(tmp_path, caplog, ending):
    signs = ["+", "-", "?", "i+", "i-", "+", "-", "+"]
    theory = Theory.from_links([*zip(AWKWARD, AWKWARD[1:] + AWKWARD[:1], signs, strict=True), ("end", "end", "-")])
    expected = links_of(theory)
    if ending in (".sif", ".loopy"):
        expected = {(f"q{relation[1]}", cause, effect) for relation, cause, effect in expected if relation != "q?"}
    assert links_of(Theory.load(saved(theory, tmp_path / f"t{ending}"))) == expected
    assert ("1 q? link(s), left out" in caplog.text) == (ending in (".sif", ".loopy"))


@pytest.mark.parametrize("ending", [".csv", ".graphml"])
def test_notes_weights_and_contexts_survive(tmp_path, ending):
    theory = Theory.parse('context x { q+(a, b) "=why,\\nindeed" [weight: -0.25] } q?(a, c) [weight: 3]')
    assert set(Theory.load(saved(theory, tmp_path / f"t{ending}")).links) == set(theory.links)


def test_names_stay_text(tmp_path):
    theory = Theory.from_links([(name, "end", "+") for name in AWKWARD])
    drawn = {text.text for text in ElementTree.parse(saved(theory, tmp_path / "t.svg")).iterfind(".//{*}text")}
    assert set(AWKWARD) <= drawn
    cells = [cell for row in csv.reader(saved(theory, tmp_path / "t.csv").read_text().splitlines()) for cell in row]
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    assert '["#60;b#62;#38;amp#59;#60;#47;b#62;"]' in saved(theory, tmp_path / "t.mmd").read_text()


def test_drawing(cli, tmp_path):
    meadow = ROOT / "examples/meadow.qr"
    cli("convert", meadow, "map.png")
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    cli("whatif", "--theory", meadow, "--less", "rabbits", "--draw", "push.dot")
    cli("solve", "--theory", meadow, "--lf", "qrel(grass, higher, a) -> qrel(foxes, higher, a)", "--draw", "proof.dot")
    assert [(tmp_path / name).read_text().count("penwidth=3") for name in ("push.dot", "proof.dot")] == [1, 2]


def test_a_failed_conversion_leaves_the_old_file(cli, tmp_path):
    (tmp_path / "t.qr").write_text('q+("a\\tb", c)')
    (tmp_path / "t.sif").write_text("old")
    assert "SIF cannot hold" in cli("convert", "t.qr", "t.sif").stderr
    assert (tmp_path / "t.sif").read_text() == "old"


@pytest.mark.parametrize(
    ("name", "relations", "loops"),
    [
        ("rabbits_foxes.loopy", {"q+": 1, "q-": 1}, {"balancing": 1}),
        ("rabbits_foxes.url.txt", {"q+": 1, "q-": 1}, None),
        ("workforce.mdl", {"q+": 13, "q-": 5, "q?": 6, "i+": 3, "i-": 3}, None),
        ("energy_tech_cld.mdl", {"q+": 15, "q-": 5}, {"reinforcing": 6, "balancing": 4}),
        ("urbanDynamics.stmx", {"q+": 28, "q-": 8, "i+": 4, "i-": 3}, None),
        ("predatorPrey.stmx", {"q?": 12, "i+": 2, "i-": 2}, {"unknown": 5}),
        ("georges_bank_adjacency.csv", {"q+": 69, "q-": 19}, None),
        ("ToyPKNMMB.sif", {"q+": 15, "q-": 1}, None),
    ],
)
def test_published_models(data, name, relations, loops):
    theory = Theory.load(data / "models" / name)
    assert Counter(link.relation for link in theory.links) == relations
    assert loops is None or Counter(loop.kind for loop in find_loops(theory).loops) == loops


def test_a_theory_can_include_another_format(tmp_path):
    (tmp_path / "map.csv").write_text("from,to,sign\na,b,+")
    (tmp_path / "t.qr").write_text('include "map.csv" q-(b, c)')
    assert [link.source for link in Theory.load(tmp_path / "t.qr").links] == ["map.csv:2", "t.qr:1"]
