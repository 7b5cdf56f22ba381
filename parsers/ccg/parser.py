"""Choosing among parses, and writing the best as logical forms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from qrkit import Reading, Theory
from qrkit.forms import LogicalForm, Qrel
from qrkit.reading import Intervention, Span, Unread

from ..per_theory import PerTheory, joined
from . import claims
from .claims import Claims
from .interventions import read_intervention
from .lexicon import WORDS, Lexicon, is_verb
from .question import Question, analyse
from .semantics import Grade
from .tokens import Token
from .worlds import Pair, chunks, likely_pairs

MOST_WORDS = 250
MOST_ENTRIES = 400
PAIRS_TRIED = 3
WEAKEST_PAIR = 3.0


class CcgParser:
    """Rules over the theory's own words. Needs no download."""

    priority = 0
    min_confidence = 0.5

    def __init__(self) -> None:
        self._lexicons = PerTheory(Lexicon)

    def read(self, questions: Sequence[str], theory: Theory) -> list[Sequence[Reading]]:
        return [_read(question, self._lexicons[theory], theory) for question in questions]

    def read_interventions(self, questions: Sequence[str], theory: Theory) -> list[Intervention | Unread]:
        return [read_intervention(question, self._lexicons[theory]) for question in questions]


def _read(text: str, lexicon: Lexicon, theory: Theory) -> Sequence[Reading]:
    question = analyse(text)
    if question is None:
        return Unread("this does not look like a question in English")
    question = _sharing_the_tail(question, lexicon)
    tokens = [*question.stem, *(token for option in question.options for token in option)]
    if len(tokens) > MOST_WORDS or len(entries := lexicon.entries(tokens)) > MOST_ENTRIES:
        return Unread(f"the question is too long for the rule parser, which takes about {MOST_WORDS} words at most")
    if not any(entry.category in ("A", "N") for entry in entries):
        return Unread("no word of the question names a property of the theory")
    for attempts in _attempts(question, lexicon):
        scored = [
            (found.score + prior, r) for prior, found in attempts if found for r in _readings(question, found, theory)
        ]
        if scored:
            return [max(scored, key=lambda pair: pair[0] + 16 * pair[1].confidence)[1]]
    return Unread("found no parse that both compares a property of the theory and asks about one")


def _sharing_the_tail(question: Question, lexicon: Lexicon) -> Question:
    """In "the (A) bike (B) skateboard is faster", "is faster" belongs to the stem."""
    if len(question.options) != 2 or lexicon.entries(question.options[0]) or len(question.stem) != question.slot:
        return question
    first, last = question.options
    verb = next((n for n, token in enumerate(last) if n and (token.word in WORDS["auxiliary"] or is_verb(token))), None)
    if verb is None or not lexicon.entries(last[verb:]):
        return question
    return question._replace(stem=question.stem + last[verb:], options=[first, last[:verb]])


def _attempts(question: Question, lexicon: Lexicon) -> Iterator[list[tuple[float, Claims | None]]]:
    """Groups of rival parses, each with its prior score. A group is tried only if those before it gave no reading."""
    if pair := _worlds_in_options(question, lexicon):
        whole = claims.with_each_option(question, lexicon, pair)
        if whole and all(_is_clause(option, lexicon, pair) for option in question.options):
            yield [(0, whole)]
        yield [(0, claims.asking_for_a_world(question, lexicon, pair))]
        return
    tokens = [*question.stem, *(question.options[0] if question.options else [])]
    found = chunks(tokens, lexicon.entries(tokens), {len(question.stem)})
    pairs = likely_pairs(tokens, found, question.asked.start)[:PAIRS_TRIED]
    pairs = [pair for pair in pairs if pair.score >= WEAKEST_PAIR]
    if question.kind == "which":
        yield [(2 * pair.score, claims.asking_for_a_world(question, lexicon, pair)) for pair in pairs]
        return
    read = claims.with_each_option if question.options else claims.claiming
    words = {token.word for token in question.stem}
    one_world = not pairs or not words & WORDS["contrast"]
    if one_world and words & WORDS["change"]:
        yield [(0, _as_a_change(read(question, lexicon, None), any_degree=not pairs))]
    yield [(2 * pair.score, read(question, lexicon, pair)) for pair in pairs]
    if one_world:
        yield [(0, _as_a_change(read(question, lexicon, None), any_degree=not pairs))]


def _as_a_change(found: Claims | None, any_degree: bool) -> Claims | None:
    """One world, before and after: "as it gets closer, it looks ..."."""
    if found is None:
        return None
    told, asked = ([grade._replace(world="world1") for grade in grades] for grades in (found.told, found.asked))
    return Claims(0, [grade for grade in told if any_degree or grade.degree == "comparative"], asked, [])


def _worlds_in_options(question: Question, lexicon: Lexicon) -> Pair | None:
    if len(question.options) != 2:
        return None
    told = {token.stem for token in question.stem}
    named = []
    for option in question.options:
        found = chunks(option, lexicon.entries(option), {0})
        than = next((n for n, token in enumerate(option) if token.word == "than"), len(option))
        named.append(frozenset(stem for chunk in found if chunk.start < than for stem in chunk.stems))
    first, second = named
    graded = all(lexicon.entries(option) for option in question.options)
    if first and second and first != second and ((first ^ second) & told or not graded or question.question_word):
        return Pair(0, first, second)
    return None


def _is_clause(option: Sequence[Token], lexicon: Lexicon, pair: Pair) -> bool:
    parts = claims.parse(option, lexicon, pair, {0}).parts
    return any(part.category == "S" for part in parts)


def _readings(question: Question, found: Claims, theory: Theory) -> Iterator[Reading]:
    if any(grade.world not in claims.OTHER for grade in found.asked):
        return
    shared = set.intersection(*({sense.property for sense in grade.senses} for grade in found.asked))
    for asked in (sense.property for sense in found.asked[0].senses if sense.property in shared):
        options = [_atom(grade, asked) for grade in found.asked]
        if question.kind == "how":
            options.sort(key=lambda atom: atom.direction)
        if len({(atom.direction == "higher") == (atom.world == "world1") for atom in options}) < len(options):
            continue  # the options say the same
        for setup, confidence in _setups(found.told, asked, theory):
            form = LogicalForm(setup=(setup,), options=tuple((atom,) for atom in options))
            yield _reading(question, found, form, confidence)


def _atom(grade: Grade, name: str) -> Qrel:
    sign = next(sense.sign for sense in grade.senses if sense.property == name)
    return Qrel(property=name, direction="higher" if sign > 0 else "lower", world=grade.world or "world1")


def _setups(told: list[Grade], asked: str, theory: Theory) -> Iterator[tuple[Qrel, float]]:
    """Each property that the story compares, with how sure that is. Links are used without their signs."""
    votes: dict[str, list[tuple[float, Grade]]] = defaultdict(list)
    for grade in told:
        weight = (1.0 if grade.degree == "comparative" else 0.6) + (0.6 if grade.than else 0)
        for name, sign in grade.senses if grade.world in claims.OTHER else ():
            votes[name].append((weight * sign * (1 if grade.world == "world1" else -1), grade))
    for name, cast in votes.items():
        total = sum(vote for vote, _ in cast)
        agreement = abs(total) / sum(abs(vote) for vote, _ in cast)
        strongest = max(cast, key=lambda pair: pair[0] * total)[1]
        confidence = agreement * min(0.95, 0.5 + 0.28 * abs(total))
        if len({claim.world for claim in told}) == 1 and len(told) > 2:
            confidence *= 0.7  # much is said, and all of one world: the other was probably missed
        if name == asked or not joined(theory, name, asked):
            confidence *= 0.6
        if total:
            yield _atom(strongest, name), confidence


def _reading(question: Question, found: Claims, form: LogicalForm, confidence: float) -> Reading:
    spans: dict[str, list[Span]] = defaultdict(list)
    for world, span in sorted(found.mentions, key=lambda mention: mention[1]):
        spans[world].append(span)
    for span, option in zip(question.option_spans, form.options, strict=False):
        if len({claim[0].world for claim in form.options}) > 1 and option[0].world not in spans:
            spans[option[0].world].append(span)
    names = dict(zip([*spans, *(world for world in claims.OTHER if world not in spans)], claims.OTHER, strict=True))
    return Reading(
        form=form.renamed(names),
        confidence=confidence,
        kind=question.kind,
        options=tuple(question.text[start:end] for start, end in question.option_spans),
        lettered=question.lettered,
        worlds={names[world]: question.text[slice(*places[0])] for world, places in spans.items()},
        spans={names[world]: tuple(places) for world, places in spans.items()},
    )
