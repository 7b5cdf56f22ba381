"""Rewordings of a training example whose labels follow from its own, so that no two epochs are alike."""

import random
import re
from dataclasses import replace

from qrkit.forms import OPPOSITE, Atom, LogicalForm, Qrel

from .examples import Example

_PAIRS = (
    "more/less most/least higher/lower highest/lowest faster/slower fastest/slowest longer/shorter bigger/smaller "
    "larger/smaller stronger/weaker better/worse hotter/cooler warmer/colder smoother/rougher louder/quieter "
    "brighter/dimmer thicker/thinner heavier/lighter greater/smaller more/fewer quicker/slower sooner/later easier/harder"
)
_ANTONYMS = {a: b for pair in reversed(_PAIRS.split()) for a, b in (pair.split("/"), pair.split("/")[::-1])}
_COMPARATIVE = re.compile(rf"\b({'|'.join(_ANTONYMS)})\b")


def varied(example: Example, rng: random.Random) -> Example:
    if len(example.forms) == 1:
        if rng.random() < 0.3:
            example = _asking_the_opposite(example)
        if rng.random() < 0.25:
            example = _in_another_form(example, rng)
    order = rng.sample(range(len(example.options)), len(example.options))
    if not order:
        return example
    forms = [form.model_copy(update={"options": tuple(form.options[n] for n in order)}) for form in example.forms]
    return replace(example, options=tuple(example.options[n] for n in order), forms=tuple(forms))


def without_its_question(example: Example) -> Example | None:
    """The story alone, which asks nothing."""
    story = re.match(r"([^?]*\.) [^.]*$", example.stem)
    return Example(example.theory, "none", story[1]) if story else None


def _asks_for_a_world(form: LogicalForm) -> bool:
    return len({option[0].world for option in form.options}) == len(form.options)


def _flipped(atom: Atom) -> Atom:
    return atom.model_copy(update={"direction": OPPOSITE[atom.direction]}) if isinstance(atom, Qrel) else atom


def _asking_the_opposite(example: Example) -> Example:
    """ "Which is rougher?" becomes "Which is smoother?"."""
    form, cue = example.forms[0], example.cues.get("asked", "")
    in_options = any(_COMPARATIVE.search(option) for option in example.options)
    if len(_COMPARATIVE.findall(cue)) != 1 or example.stem.count(cue) != 1 or in_options:
        return example
    if not (_asks_for_a_world(form) or example.kind == "yesno"):
        return example
    opposite = _COMPARATIVE.sub(lambda match: _ANTONYMS[match[0]], cue)
    form = form.model_copy(update={"options": tuple(tuple(map(_flipped, option)) for option in form.options)})
    return replace(
        example, stem=example.stem.replace(cue, opposite), forms=(form,), cues=example.cues | {"asked": opposite}
    )


def _in_another_form(example: Example, rng: random.Random) -> Example:
    """Options are listed, dropped, or joined by "or"."""
    form, stem = example.forms[0], example.stem
    phrases = [example.mentions.get(option[0].world) for option in form.options]
    if example.kind == "which" and all(phrases):
        return replace(example, kind="choice", options=tuple(rng.choice(phrase) for phrase in phrases if phrase))
    if example.kind == "yesno" and rng.random() < 0.4:
        return replace(example, kind="choice", options=("yes", "no"))
    if example.kind != "choice" or "_" in stem or len(form.options) > 3 or any(len(o) > 1 for o in form.options):
        return example
    listed = f"{', '.join(example.options[:-1])} or {example.options[-1]}?"
    if _asks_for_a_world(form):
        told = all(any(wording.lower() in stem.lower() for wording in phrase or []) for phrase in phrases)
        if not told or any(len(option.split()) > 4 or _COMPARATIVE.search(option) for option in example.options):
            return example
        if stem.endswith("?"):
            return replace(example, kind="which", options=(), stem=rng.choice([stem, stem, f"{stem[:-1]}, {listed}"]))
        return replace(example, kind="which", options=(), stem=f"{stem} {listed}")
    if stem.endswith(("?", ".")) or len(form.options) > 2 or rng.random() < 0.5:
        return example
    ordered = tuple(sorted(form.options, key=str))
    return replace(
        example, kind="how", options=(), stem=f"{stem} {listed}", forms=(form.model_copy(update={"options": ordered}),)
    )
