"""From the decoder's sketch of a question to a `Reading` in the question's own words."""

from typing import NamedTuple

from qrkit import Reading
from qrkit.forms import Atom, LogicalForm, Qrel, Qval
from qrkit.reading import Kind

from ..layout import Layout, asks_yes_or_no
from .features import Features
from .mentions import world_mentions
from .model import Evidence
from .productions import Claim, Sketch
from .quantities import with_units


class Prepared(NamedTuple):
    text: str
    layout: Layout
    """With its options in alphabetical order, so that their order in the question cannot matter."""
    names: list[str]
    features: Features


def _kind(question: Prepared, sketch: Sketch) -> Kind:
    if question.layout.options:
        return "choice"
    if sketch[1][0].worlds != sketch[2][0].worlds:
        return "which"
    return "yesno" if asks_yes_or_no(question.text) else "how"


def reading_of(
    question: Prepared, evidence: Evidence, sketch: Sketch, confidence: float, unmatched: str | None
) -> Reading:
    text, spans, kind = question.text, question.layout.options, _kind(question, sketch)
    setup, *options = sketch
    if spans:
        options = [option for _, option in sorted(zip(spans, options, strict=True))]
    elif kind == "how":
        options.sort(reverse=True)
    used = {world for part in sketch for claim in part for world in claim.worlds}
    tags = evidence.mention.softmax(1).tolist()
    mentions = {
        world: found
        for world in sorted(used | {0, 1})
        if (found := world_mentions(text, question.features.spans, tags, world, needed=len(used) > 1))
    }
    order = sorted(
        used | set(mentions), key=lambda world: mentions[world].spans[0][0] if world in mentions else len(text)
    )
    names = {world: f"world{number}" for number, world in enumerate(order, 1)}
    numbers = [claim.number for claim in setup if claim.number >= 0]
    values = (
        dict(zip(numbers, with_units([question.features.numbers[n] for n in numbers]), strict=True)) if numbers else {}
    )

    def atom(claim: Claim) -> Atom:
        name, (world, *other) = question.names[claim.property], (names[world] for world in claim.worlds)
        if claim.kind == "qval":
            return Qval(property=name, value=values.get(claim.number, "high" if claim.sign > 0 else "low"), world=world)
        return Qrel(
            property=name,
            direction="higher" if claim.sign > 0 else "lower",
            world=world,
            other=min(other, default=None),
        )

    return Reading(
        form=LogicalForm(
            setup=tuple(sorted(map(atom, setup), key=lambda atom: atom.world)),
            options=tuple(tuple(map(atom, option)) for option in options),
        ),
        confidence=min(confidence, 1.0),
        kind=kind,
        options=tuple(text[start:end] for start, end in sorted(spans)),
        lettered=question.layout.lettered,
        worlds={names[world]: text[slice(*mentions[world].name)] for world in order if world in mentions},
        spans={names[world]: mentions[world].spans for world in order if world in mentions},
        unmatched=unmatched,
    )
