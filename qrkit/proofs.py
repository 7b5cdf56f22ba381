"""The engine's findings in English."""

import re
from collections.abc import Iterator, Mapping

from .engine.comparing import IMPLICIT_WORLD, Finding, JudgedOption, Support
from .forms import Atom, LogicalForm, Qrel, Qval
from .names import spoken
from .results import ProofStep
from .statements import Link

_FLIPPED = {"higher": "lower", "lower": "higher"}
_OWN_PREPOSITION = re.compile(r"(?i)(after|since|before|when|during|in|on|at|with|without|if|once|now|last|this) ")


def carried(link: Link, direction: str) -> str:
    """The direction at the link's other end."""
    return {"+": direction, "-": _FLIPPED.get(direction, "unknown"), "?": "unknown"}[link.sign]


def link_sentence(link: Link) -> str:
    cause, effect = spoken(link.cause), spoken(link.effect)
    sentence = {
        "q+": f"More {cause} means more {effect}",
        "q-": f"More {cause} means less {effect}",
        "q?": f"The theory says that {cause} affects {effect}, but not which way",
        "i+": f"More {cause} makes {effect} rise over time, from equal starting levels",
        "i-": f"More {cause} makes {effect} fall over time, from equal starting levels",
    }[link.relation]
    if link.context is not None:
        sentence += f" ({link.context})"
    return sentence + (f": “{link.note}”" if link.note else ".")


def link_step(link: Link, conclusion: str) -> ProofStep:
    return ProofStep(
        text=f"{link_sentence(link)} {conclusion}",
        source=link.source,
        cause=link.cause,
        effect=link.effect,
        sign=link.sign,
    )


class Wording:
    """Words one logical form, calling its worlds by the question's phrases where it has them."""

    def __init__(self, form: LogicalForm, phrases: Mapping[str, str]) -> None:
        self._form = form
        self._phrases = phrases

    def claims(self, atoms: tuple[Atom, ...]) -> str:
        return " and ".join(map(self._claim, atoms))

    def proof(self, option: JudgedOption) -> list[ProofStep]:
        steps: list[ProofStep] = []
        for judged in option.atoms:
            if isinstance(judged.atom, Qval):
                given = self._values(judged.atom.property, judged.atom.world)
                steps += [ProofStep(text=f"We are told that {self.claims(given)}.", source="question")] if given else []
            for finding in judged.findings:
                steps += self._finding(finding)
        return steps

    def _finding(self, finding: Finding) -> Iterator[ProofStep]:
        lead = ""
        for support in finding.support:
            yield ProofStep(text=self._observation(support, lead), source="question")
            yield from self._chain(support)
            lead = "On the other hand, " if finding.outcome in {"ambiguous", "unknown"} else ""
        if len({(support.world, support.other) for support in finding.support}) > 1 and finding.outcome in _FLIPPED:
            comparison = self._comparison(finding.property, finding.outcome, finding.world, finding.other)
            yield ProofStep(text=f"Putting these in order, {comparison}.", source="question")

    def _observation(self, support: Support, lead: str) -> str:
        stated = self._values(support.observed, support.world, support.other)
        if len(stated) < 2:
            stated = tuple(atom for atom in self._form.setup if atom.property == support.observed)
        told = self.claims(stated)
        shown = self._comparison(support.observed, support.difference, support.world, support.other)
        opening = f"{lead}we are told" if lead else "We are told"
        return f"{opening} that {told}." if told == shown else f"{opening} that {told}. So {shown}."

    def _chain(self, support: Support) -> Iterator[ProofStep]:
        direction = support.difference
        for link, backward in support.steps:
            direction = carried(link, direction)
            reached = spoken(link.cause if backward else link.effect)
            result = f"{reached} {'may be higher or lower' if direction == 'unknown' else f'is {direction}'}"
            result = f"{result} {self._at(support.world)}".rstrip()
            evidence = f"If nothing else differs, this is evidence, not effect: it shows that {result}."
            yield link_step(link, evidence if backward else f"So {result}.")

    def _values(self, name: str, *worlds: str) -> tuple[Atom, ...]:
        return tuple(a for a in self._form.setup if isinstance(a, Qval) and a.property == name and a.world in worlds)

    def _claim(self, atom: Atom) -> str:
        if isinstance(atom, Qval):
            return f"{spoken(atom.property)} is {atom.value} {self._at(atom.world)}".rstrip()
        return self._comparison(atom.property, atom.direction, atom.world, self._than(atom))

    def _than(self, atom: Qrel) -> str | None:
        others = [world for world in self._form.worlds() if world != atom.world] or [IMPLICIT_WORLD]
        return atom.other or (others[0] if len(others) == 1 else None)

    def _comparison(self, name: str, difference: str, world: str, other: str | None) -> str:
        here, there = self._at(world), "for all the others" if other is None else self._at(other)
        if difference == "unordered":
            return f"the values of {spoken(name)} cannot be put in order, and show no difference"
        word, joint = ("the same", "as") if difference == "equal" else (difference, "than")
        return " ".join(filter(None, [spoken(name), "is", word, here, there and f"{joint} {there}"]))

    def _at(self, world: str) -> str:
        phrase = self._phrases.get(world, world)
        if not phrase:
            return ""
        if _OWN_PREPOSITION.match(phrase):
            return phrase[0].lower() + phrase[1:]
        return "for " + re.sub(r"^(The|An?|My|Our) ", lambda article: article[0].lower(), phrase)
