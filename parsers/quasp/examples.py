"""Labelled rows as training examples."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import permutations, product
from pathlib import Path

import pydantic

from qrkit import QrkitError, Theory, limits, rows
from qrkit.errors import unknown
from qrkit.evaluation import labelled_option
from qrkit.form_reader import parse_form
from qrkit.forms import Atom, Frozen, LogicalForm, Qrel, Qval, option_letter

from ..layout import Layout, find_options
from ..neural.quartz import Annotation, Knowledge


@dataclass(frozen=True)
class Example:
    theory: Theory
    kind: str
    """A kind of question; or `none`, which is to be refused; or `whatif`."""
    stem: str
    options: tuple[str, ...] = ()
    forms: tuple[LogicalForm, ...] = ()
    """Its logical form or, when only the answer is labelled, every form that gives that answer."""
    mentions: dict[str, list[str]] = field(default_factory=dict)
    cues: dict[str, str] = field(default_factory=dict)
    pushed: dict[str, int] = field(default_factory=dict)
    watched: tuple[str, ...] = ()

    def laid_out(self) -> tuple[str, Layout]:
        text, spans = self.stem, []
        for index, option in enumerate(self.options):
            text += f" ({option_letter(index)}) {option}"
            spans.append((len(text) - len(option), len(text)))
        return text, Layout(len(self.stem), tuple(spans))

    def properties(self) -> list[str]:
        named = [atom.property for form in self.forms for atom in form.atoms()]
        return list(dict.fromkeys([*named, *self.pushed, *self.watched]))


class _Labels(Frozen):
    logical_form_pretty: str | None = None
    logical_forms: list[str] | None = None
    answer_index: int | None = None
    lf_answer_index: int | None = None
    form: str | None = None
    world_literals: dict[str, str] | None = None
    world_mentions: dict[str, list[str]] | None = None
    cues: dict[str, str] | None = None
    more: list[str] = pydantic.Field(default_factory=list)
    less: list[str] = pydantic.Field(default_factory=list)
    on: list[str] = pydantic.Field(default_factory=list)


def read_examples(path: Path, theory: Theory | None) -> Iterator[tuple[rows.Row, Example | None]]:
    """None stands for a row that is well formed but teaches nothing: it has no form, or its form belies its answer."""
    find_theory = rows.theory_finder(path, theory)
    for row in rows.read_rows(path):
        text, labels = row.question(), row.validated(_Labels)
        if "para_anno" in row.fields:
            yield row, _from_its_answer(text, row.validated(Knowledge).para_anno, labelled_option(row))
            continue
        try:
            limits.check_length(text)
            example = _example(text, labels, find_theory(row))
        except QrkitError as error:
            raise row.error(error) from None
        yield row, example


def _from_its_answer(text: str, rule: Annotation, right: int | None) -> Example | None:
    """A QuaRTz row has no logical form, so it is taught every form that leads to its answer."""
    layout, names = find_options(text), (rule.cause_prop.strip(), rule.effect_prop.strip())
    if len(layout.options) != 2 or right is None or len({name.casefold() for name in names} - {""}) < 2:
        return None
    sign = 1 if rule.cause_dir_sign == rule.effect_dir_sign else -1
    forms = []
    for (told, asked), way in product(permutations(names), (1, -1)):
        levels = zip(("a", "b"), ("high", "low")[:: way * sign], strict=True)
        values = tuple(Qval(property=told, value=level, world=world) for world, level in levels)
        setups: list[tuple[Atom, ...]] = [(_qrel(told, way * sign, "a"),), (_qrel(told, -way * sign, "b"),), values]
        for setup, wrong in product(setups, (_qrel(asked, way, "b"), _qrel(asked, -way, "a"))):
            forms.append(LogicalForm(setup=setup, options=((_qrel(asked, way, "a"),), (wrong,))[:: -1 if right else 1]))
    theory = Theory.from_links([(*names, sign)])
    return Example(
        theory, "choice", text[: layout.stem_end].rstrip(), tuple(text[a:b] for a, b in layout.options), tuple(forms)
    )


def _qrel(name: str, sign: int, world: str) -> Qrel:
    return Qrel(property=name, direction="higher" if sign > 0 else "lower", world=world)


def _example(text: str, labels: _Labels, theory: Theory) -> Example | None:
    if labels.more or labels.less:
        pushed = dict.fromkeys(labels.more, 1) | dict.fromkeys(labels.less, -1)
        for name in [*pushed, *labels.on]:
            if name not in theory.by_name:
                raise QrkitError(unknown("property", name, theory.by_name))
        return Example(theory, "whatif", text, pushed=pushed, watched=tuple(labels.on))
    layout = find_options(text)
    example = Example(theory, "none", text[: layout.stem_end].rstrip(), tuple(text[a:b] for a, b in layout.options))
    if labels.form == "none":
        return example
    if not labels.model_fields_set & {"logical_form_pretty", "logical_forms", "answer_index"}:
        raise QrkitError('a training row needs "logical_form_pretty" or "logical_forms"')
    if not (written := labels.logical_form_pretty or next(iter(labels.logical_forms or []), None)):
        return None
    form, kind = parse_form(written, theory.by_name), labels.form or "choice"
    if kind not in ("choice", "which", "how", "yesno"):
        raise QrkitError(unknown("form", kind, ["choice", "which", "how", "yesno", "none"]))
    if labels.lf_answer_index not in (None, labels.answer_index):
        return None
    if len(example.options) != (len(form.options) if kind == "choice" else 0):
        return None
    mentions = {
        world: [
            re.sub(r"(?i)^(the|an?) ", "", phrase)
            for phrase in [literal, *(labels.world_mentions or {}).get(world, [])]
            if phrase
        ]
        for world, literal in (labels.world_literals or {}).items()
    }
    return replace(example, kind=kind, forms=(form,), mentions=mentions, cues=labels.cues or {})
