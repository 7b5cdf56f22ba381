"""An example as the network's inputs and the outputs that it should give."""

import random
import re
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from qrkit.forms import Atom, LogicalForm, Qrel, Quantity
from qrkit.reading import Span

from ..neural.encoder import Encoder
from ..neural.spans import tokens_within
from .candidates import Candidates
from .examples import Example
from .features import LONGEST_QUESTION, Features, featurize
from .productions import MOST_OPTIONS, WORLDS, Claim, Sketch, derivation
from .quantities import Number

WRONG_PROBES = 3
UNLABELLED = -100


class Target(NamedTuple):
    features: Features
    kind: str
    sketches: list[Sketch]
    certain: bool
    """The sketches all say the same, so what they say can be taught directly."""
    pushed: list[int]
    """For a what-if, each property's sign, or 0."""
    watched: list[bool]
    mentions: list[int]
    """For each token of the question: 0, or its world from 1."""
    cues: list[list[int] | None]


def target_of(
    example: Example, encoder: Encoder, candidates: Candidates, without: Sequence[str], rng: random.Random
) -> Target | None:
    """None if the decoder cannot emit the example's form."""
    text, layout = example.laid_out()
    ranked = {candidate.entry.name: candidate for candidate in candidates(text, len(example.theory.properties))}
    names = _sampled_properties(example, [name for name in ranked if name not in without], rng)
    if not names or len(layout.options) > MOST_OPTIONS:
        return None
    probes = [ranked[name].sampled_probe(rng) for name in names]
    features = featurize(encoder, text, layout, probes, 1 if example.kind == "whatif" else None)
    places = _mention_places(text, example.mentions)
    sketches, mentions = [], [UNLABELLED] * len(features.spans)
    for form in example.forms:
        form = _with_numbers(
            _by_first_mention(form, places) if example.kind == "which" else form, features.numbers, places
        )
        worlds = list(dict.fromkeys([*(option[0].world for option in form.options), *form.worlds(), *example.mentions]))
        if len(worlds) <= WORLDS and (sketch := _sketch(form, names, worlds, features.numbers)):
            sketches += [s for s in _orders(sketch) if derivation(s, features.bounds(len(names)))]
            if example.mentions:
                mentions = [0] * len(features.spans)
                for (start, end), world in places:
                    for index in tokens_within(features.spans, start, end):
                        mentions[index] = 1 + worlds.index(world)
    if (example.forms and not sketches) or len(features.spans) > LONGEST_QUESTION:
        return None
    pushed, watched = [example.pushed.get(name, 0) for name in names], [name in example.watched for name in names]
    cues = [_cue_tokens(text, example.cues.get(role, ""), features.spans) for role in ("setup", "asked")]
    return Target(features, example.kind, sketches, len(example.forms) == 1, pushed, watched, mentions, cues)


def _sampled_properties(example: Example, ranked: Sequence[str], rng: random.Random) -> list[str]:
    """The right properties and a few wrong ones, mostly those whose words come nearest to the question's."""
    right = example.properties()
    drawn = {name: (1 + rank) * rng.expovariate(1) for rank, name in enumerate(n for n in ranked if n not in right)}
    others = sorted(drawn, key=drawn.__getitem__)
    wrong = {"none": 8, "whatif": WRONG_PROBES + 1}.get(example.kind, WRONG_PROBES - (len(example.options) > 2))
    return right + others[:wrong]


def _mention_places(text: str, mentions: dict[str, list[str]]) -> list[tuple[Span, str]]:
    places: list[tuple[Span, str]] = []
    wordings = sorted({(phrase, world) for world, phrases in mentions.items() for phrase in phrases})
    for phrase, world in sorted(wordings, key=lambda pair: -len(pair[0])):
        for match in re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.IGNORECASE):
            if all(match.end() <= start or end <= match.start() for (start, end), _ in places):
                places.append((match.span(), world))
    return sorted(places)


def _cue_tokens(text: str, cue: str, spans: list[Span]) -> list[int] | None:
    found = [match.span() for match in re.finditer(re.escape(cue), text, re.IGNORECASE)] if cue else []
    return [index for span in found for index in tokens_within(spans, *span)] or None


def _by_first_mention(form: LogicalForm, places: list[tuple[Span, str]]) -> LogicalForm:
    order = [*(world for _, world in places), *form.worlds()]
    return form.model_copy(
        update={"options": tuple(sorted(form.options, key=lambda option: order.index(option[0].world)))}
    )


def _with_numbers(form: LogicalForm, numbers: list[Number], places: list[tuple[Span, str]]) -> LogicalForm:
    """High and low become the story's two numbers, if those agree with them: the engine compares numbers better."""
    numbers = [number for number in numbers if number.magnitude != 1]  # "the old one"
    levels = {
        atom.world: atom.value for atom in form.setup if not isinstance(atom, Qrel) and atom.value in ("high", "low")
    }
    worlds = list(dict.fromkeys(world for _, world in places))
    if len(numbers) != 2 or len(levels) != 2 or set(worlds) != set(levels):
        return form
    first, second = numbers
    alike = first.following.split()[:1] == second.following.split()[:1] and first.magnitude != second.magnitude
    if not alike or (first.magnitude > second.magnitude) != (levels[worlds[0]] == "high"):
        return form
    value = {world: Quantity(magnitude=number.magnitude) for world, number in zip(worlds, numbers, strict=True)}
    return form.model_copy(update={"setup": tuple(a.model_copy(update={"value": value[a.world]}) for a in form.setup)})


def _sketch(form: LogicalForm, names: list[str], worlds: list[str], numbers: list[Number]) -> Sketch | None:
    unused = dict(enumerate(numbers))

    def claim(atom: Atom) -> Claim | None:
        index, world = names.index(atom.property), worlds.index(atom.world)
        if isinstance(atom, Qrel):
            than = () if atom.other is None else (worlds.index(atom.other),)
            return Claim("qrel", index, 1 if atom.direction == "higher" else -1, worlds=(world, *than))
        if not isinstance(atom.value, Quantity):
            sign = {"high": 1, "low": -1}.get(atom.value)
            return Claim("qval", index, sign, worlds=(world,)) if sign else None
        matching = [n for n, number in unused.items() if number.magnitude == atom.value.magnitude]
        if not matching:
            return None
        unit = atom.value.unit[:2]
        number = max(matching, key=lambda n: bool(unit) and unused[n].following.startswith(unit))
        del unused[number]
        return Claim("qval", index, number=number, worlds=(world,))

    parts = [[claim(atom) for atom in atoms] for atoms in (form.setup, *form.options)]
    setup, *options = (tuple(claim for claim in part if claim) for part in parts)
    if any(None in part for part in parts):
        return None
    return (_extremes(setup) if len(worlds) == 3 else None) or tuple(
        sorted(setup, key=lambda c: (c.number, c.worlds))
    ), *options


def _extremes(setup: tuple[Claim, ...]) -> tuple[Claim, ...] | None:
    """Two comparisons among three worlds say no more than which is highest, which lowest, or both."""
    above = {claim.worlds[:: claim.sign] for claim in setup if len(claim.worlds) == 2}
    if len(above) < 2 or len({claim.property for claim in setup}) > 1:
        return None
    higher, lower = {pair[0] for pair in above}, {pair[1] for pair in above}
    ends = [(1, higher - lower), (-1, lower - higher)]
    return tuple(Claim("qrel", setup[0].property, sign, worlds=tuple(end)) for sign, end in ends if len(end) == 1)


def _orders(sketch: Sketch) -> list[Sketch]:
    """An option's claims may come in either order."""
    first = sketch[1]
    if len(first) == 1 or any(len(option) != len(first) for option in sketch[1:]):
        return [sketch]
    return [
        (sketch[0], *(tuple(option[n] for n in order) for option in sketch[1:]))
        for order in permutations(range(len(first)))
    ]
