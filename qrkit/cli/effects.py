"""A what-if result for the terminal, grouped so that a large one can be read."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator

from ..interventions import described
from ..results import Effect, LongRun, Pushes, WhatIf
from .output import chain_text

WITH_CHAINS = 25
WITH_NAMES = 60

_HEADINGS = {
    "more": "More",
    "less": "Less",
    "ambiguous": "Ambiguous",
    "unknown": "Unknown, through a link with no sign",
    "undecided": "Undecided, beyond --max-steps or the search's bound",
    "no_effect": "No effect",
}


def effect_lines(result: WhatIf | LongRun, asked: Pushes) -> Iterator[str]:
    if result.status != "answered":
        yield f"No answer ({result.status.replace('_', ' ')}): {result.reason}"
        return
    if result.reading:
        about = f", and its effect on {', '.join(asked.on)}" if asked.on else ""
        yield f"Read by {result.parser} (confidence {result.confidence:.2f}) as: {described(asked)}{about}."
    if isinstance(result, LongRun):
        yield from _long_run(result, asked)
    else:
        yield f"With {described(asked)}:"
        yield from _chains(result.effects, detailed=bool(asked.on))


def _long_run(result: LongRun, asked: Pushes) -> Iterator[str]:
    yield f"In the long run, with {described(asked)} (share of {result.stable_models:,} stable models that agree):"
    for kind, heading in _HEADINGS.items():
        if listed := [
            f"  {effect.property} ({effect.agreement:.0%})" for effect in result.effects if effect.effect == kind
        ]:
            yield from ("", f"{heading}:", *listed)
    yield from (["", *result.notes] if result.notes else [])


def _chains(effects: list[Effect], detailed: bool) -> Iterator[str]:
    groups = defaultdict(list)
    for effect in sorted(effects, key=lambda effect: min(map(len, effect.chains), default=0)):
        groups[effect.effect, effect.nearest].append(effect)
    detailed = detailed or sum(bool(effect.chains) for effect in effects) <= WITH_CHAINS
    order = list(_HEADINGS)
    for kind, nearest in sorted(groups, key=lambda key: (order.index(key[0]), order.index(key[1]))):
        group = groups[kind, nearest]
        yield from (
            "",
            f"{_HEADINGS[kind]}{'' if nearest == kind else f'; {nearest} by the shortest chains'} ({len(group)}):",
        )
        if detailed and group[0].chains:
            for effect in group:
                yield from (f"  {effect.property}", *(f"    {chain_text(chain)}" for chain in effect.chains))
        else:
            names = [effect.property for effect in group[:WITH_NAMES]]
            rest = [f"and {len(group) - WITH_NAMES} more"] * (len(group) > WITH_NAMES)
            yield textwrap.fill(", ".join(names + rest), 100, initial_indent="  ", subsequent_indent="  ")
    if not detailed:
        yield "\nThe nearest come first. --on NAME shows a property's chains, and --json shows all."
