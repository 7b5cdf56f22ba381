"""The two grammars: round trips, error messages, includes and limits."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qrkit import QrkitError, Theory, limits
from qrkit.form_reader import parse_form
from qrkit.forms import LogicalForm, Qrel, Quantity, Qval
from qrkit.names import spoken
from qrkit.statements import Expectation, Link, Property
from qrkit.theory import assemble

texts = st.text(st.characters(codec="utf-8"), max_size=6)
names = st.sampled_from(["a", "higher", "property", "qrel", "3", "3d", "तापमान"]) | texts.filter(str.strip)
quantities = st.builds(Quantity, magnitude=st.decimals(-1e6, 1e6, places=3), unit=st.just("km/h") | texts)
atoms = st.builds(Qrel, property=names, world=names, other=st.none() | names) | st.builds(
    Qval, property=names, value=names | quantities, world=names
)
claims = st.lists(atoms, min_size=1, max_size=3).map(tuple)
forms = st.builds(LogicalForm, setup=claims, options=st.lists(claims, min_size=1, max_size=3).map(tuple))
contexts = st.none() | names
words = st.lists(names, max_size=2).map(tuple)
weights = st.none() | st.floats(allow_nan=False, allow_infinity=False)
statements = st.one_of(
    st.builds(Link, cause=names, effect=names, note=st.none() | texts, weight=weights, context=contexts),
    st.builds(Property, name=names, names=words, higher=words, lower=words),
    st.builds(Expectation, form=forms, context=contexts),
)


@given(forms)
def test_a_printed_form_reads_back(form):
    assert parse_form(str(form)) == form


@given(st.lists(statements, max_size=6), st.lists(names, max_size=1))
def test_a_printed_theory_reads_back(written, empty_contexts):
    theory = assemble(written, empty_contexts)
    assert Theory.parse(str(theory)) == theory


def test_quarel_notation_and_arrow():
    assert parse_form("(infer (and (heat low w1) (heat high w2)) (speed higher w2) (speed lower w2))") == parse_form(
        "qval(heat, low, w1), qval(heat, high, w2) → qrel(speed, higher, w2) ; qrel(speed, lower, w2)"
    )


def test_a_quantity():
    [atom] = parse_form("qval(d, -1.5 miles per hour, w) -> qrel(d, lower, w)").setup
    assert atom.value == Quantity(magnitude=Decimal("-1.5"), unit="miles per hour")


def test_the_whole_theory_syntax():
    theory = Theory.parse("""
        property price { names: "cost" higher: "dearer" }  # a comment
        property price { names: "cost", "tag" }.
        q-(price, demand) "Dearer # goods." [weight: 0.25].
        context "same route" { q?("oven heat", demand). }
        context "same route" { i+(births, demand) }
        higher-than(dear, cheap, price)
        include "friction"
    """)
    assert theory.by_name["price"].names == ("cost", "tag")
    assert theory.links[0] == Link(relation="q-", cause="price", effect="demand", note="Dearer # goods.", weight=0.25)
    assert [link.context for link in theory.links[1:3]] == ["same route"] * 2
    assert theory.links[-1].source.startswith("friction.qr:")
    assert Theory.parse(str(theory)) == theory


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("q+(a, b)\nq+(a b)", r"<theory>:2:6: .*double quotes\n    q\+\(a b\)\n         \^"),
        ("proprety a {}", "did you mean 'property'"),
        ("property a { hihger: x }", "did you mean 'higher'"),
        ("q+(a, b", "the text ends here"),
        ("q+(“a”, b)", "straight double quotes"),
        ('q+("a, b)', "not closed"),
        (r'q+("C:\x", b)', "bad escape"),
        ('q+("", b)', "cannot be empty"),
        ("context a { context b {} }", "do not nest"),
        ("higher-than(a, b, p)\nhigher-than(b, a, p)", "<theory>:2: .*cycle"),
        ("higher-than(low, high, p)", "cycle"),
        ('include "examples/market.qr"', "only bundled theories"),
    ],
)
def test_errors(text, message):
    with pytest.raises(QrkitError, match=message):
        Theory.parse(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_theory_saved_on_windows(tmp_path, encoding):
    text = '# café\nq+(café, b) "note"\nq-(b, c)\n'
    (tmp_path / "t.qr").write_text(text, encoding=encoding, newline="\r\n")
    loaded = Theory.load(tmp_path / "t.qr")
    assert loaded == Theory.parse(text)
    assert loaded.links[1].source == "t.qr:3"


def test_a_code_page_is_named_as_the_cause(tmp_path):
    (tmp_path / "t.qr").write_text("q+(café, b)", encoding="cp1252")
    with pytest.raises(QrkitError, match="save it as UTF-8"):
        Theory.load(tmp_path / "t.qr")


def test_includes(tmp_path):
    for depth in range(34):
        (tmp_path / f"{depth}.qr").write_text(f'include "{depth + 1}.qr"\n' * 2 if depth < 33 else "q+(a, b)")
    assert len(Theory.load(tmp_path / "1.qr").links) == 1
    with pytest.raises(QrkitError, match="32 deep"):
        Theory.load(tmp_path / "0.qr")
    (tmp_path / "33.qr").write_text('include "32.qr"')
    with pytest.raises(QrkitError, match=r"cycle: 32.qr -> 33.qr -> 32.qr"):
        Theory.load(tmp_path / "30.qr")


def test_too_many_links():
    with pytest.raises(QrkitError, match="1,000,000 links"):
        Theory.parse("q+(a,b)" * (limits.LINKS + 1))


def test_from_links():
    assert Theory.from_links([("price", "demand", "-")]) == Theory.parse("q-(price, demand)")
    with pytest.raises(QrkitError, match="link 1"):
        Theory.from_links([("price", "demand", "down")])


def test_names_are_spoken_as_words():
    assert [spoken(name) for name in ("tide_height", "tideHeight", "pH", "CO2")] == ["tide height"] * 2 + ["pH", "CO2"]
