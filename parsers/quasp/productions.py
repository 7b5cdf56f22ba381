"""Logical forms as sequences of decisions, over the productions of `grammars/logical_form.lark`.

The decoder expands the leftmost symbol. At a leaf it points at a property of the theory or a number in the question,
or picks a level or a world. World 0 is the first option's, so that the arbitrary numbering need not be learnt.
"""

from typing import NamedTuple

from qrkit.syntax import load_grammar

LEAVES = ("property", "world", "level", "quantity")
WORLDS = 4
MOST_OPTIONS = 4
MOST_CLAIMS = 2


class Production(NamedTuple):
    head: str
    body: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.head}: {' '.join(self.body)}"


def _productions() -> list[Production]:
    rules = [
        Production(str(rule.origin.name), tuple(str(symbol.name) for symbol in rule.expansion))
        for rule in load_grammar("logical_form").rules
    ]
    heads = ["form"]
    for head in heads:
        used = [symbol for rule in rules if rule.head == head for symbol in rule.body if symbol.islower()]
        heads += [symbol for symbol in dict.fromkeys(used) if symbol not in heads and symbol not in LEAVES]
    return sorted(rule for rule in rules if rule.head in heads)


PRODUCTIONS = _productions()
SYMBOLS = [*dict.fromkeys(production.head for production in PRODUCTIONS), *LEAVES]
_EXPANSIONS = {head: [n for n, rule in enumerate(PRODUCTIONS) if rule.head == head] for head in SYMBOLS}

# Actions are numbered: productions, the levels, the worlds, and then a question's properties and numbers.
HIGHER, LOWER = (PRODUCTIONS.index(Production("direction", (word,))) for word in ("HIGHER", "LOWER"))
HIGH, LOW = len(PRODUCTIONS), len(PRODUCTIONS) + 1
FIRST_WORLD = LOW + 1
FIXED_ACTIONS = FIRST_WORLD + WORLDS


class Claim(NamedTuple):
    """An atom, by index. A `qrel` has a sign; a `qval` has a sign for high or low, or else a number."""

    kind: str = ""
    property: int = -1
    sign: int = 0
    number: int = -1
    worlds: tuple[int, ...] = ()


Sketch = tuple[tuple[Claim, ...], ...]
"""The setup, then each option."""


class Bounds(NamedTuple):
    """What one question allows. `width` is the number of properties that its batch is padded to."""

    properties: int
    width: int
    numbers: int
    fewest_options: int
    most_options: int


class State(NamedTuple):
    stack: tuple[str, ...] = ("form",)
    parts: Sketch = ()
    claims: tuple[Claim, ...] = ()
    claim: Claim = Claim()

    def allowed(self, bounds: Bounds) -> list[int]:
        symbol, in_setup, earlier = self.stack[0], not self.parts, self.claims
        if symbol == "property":
            if in_setup and earlier:
                return [FIXED_ACTIONS + earlier[0].property]
            used = {claim.property for claim in earlier}
            return [FIXED_ACTIONS + index for index in range(bounds.properties) if index not in used]
        if symbol == "world":
            taken = {*self.claim.worlds, *(c.worlds[0] for c in earlier if in_setup and len(c.worlds) == 1)}
            return [FIRST_WORLD + world for world in range(WORLDS) if world not in taken]
        if symbol == "level":
            return [action for action, sign in ((HIGH, 1), (LOW, -1)) if all(claim.sign != sign for claim in earlier)]
        if symbol == "quantity":
            return [FIXED_ACTIONS + bounds.width + index for index in range(self.next_number(), bounds.numbers)]
        return [action for action in _EXPANSIONS[symbol] if self._fits(PRODUCTIONS[action], bounds)]

    def next_number(self) -> int:
        return self.claims[-1].number + 1 if self.claims else 0

    def _fits(self, rule: Production, bounds: Bounds) -> bool:
        recurs = rule.head in rule.body
        if rule.head == "options":
            return len(self.parts) < bounds.most_options if recurs else len(self.parts) >= bounds.fewest_options
        if rule.head == "claims":
            return not recurs or len(self.claims) + 1 < (min(MOST_CLAIMS, bounds.properties) if self.parts else WORLDS)
        if rule.head == "atom":
            if self.parts or self.claims:
                return rule.body == ("qrel" if self.parts else self.claims[0].kind,)
            return rule.body == ("qrel",) or "claims" in self.stack  # one value alone shows no difference
        if rule.head == "value":
            numeric = rule.body == ("quantity",)
            return numeric == (self.claims[0].number >= 0) if self.claims else not numeric or bounds.numbers > 1
        return True

    def after(self, action: int, bounds: Bounds) -> "State":
        (symbol, *rest), parts, claims, claim = self
        if symbol == "property":
            claim = claim._replace(property=action - FIXED_ACTIONS)
        elif symbol == "world":
            claim = claim._replace(worlds=(*claim.worlds, action - FIRST_WORLD))
        elif symbol == "quantity":
            claim = claim._replace(number=action - FIXED_ACTIONS - bounds.width)
        elif symbol in ("level", "direction"):
            claim = claim._replace(sign=1 if action in (HIGH, HIGHER) else -1)
        else:
            rest = [*PRODUCTIONS[action].body, *rest]
            claim = Claim(symbol) if symbol in ("qrel", "qval") else claim
        while rest and rest[0] not in _EXPANSIONS:
            terminal = rest.pop(0)
            if terminal == "RPAR":
                claims, claim = (*claims, claim), Claim()
            if terminal in ("_ARROW", "SEMICOLON") or not rest:
                parts, claims = (*parts, tuple(sorted(claims)) if parts else claims), ()
        return State(tuple(rest), parts, claims, claim)


def _action_towards(state: State, sketch: Sketch, bounds: Bounds) -> int:
    symbol, part = state.stack[0], sketch[len(state.parts)]
    claim = part[len(state.claims)]
    if symbol == "property":
        return FIXED_ACTIONS + claim.property
    if symbol == "world":
        return FIRST_WORLD + claim.worlds[len(state.claim.worlds)]
    if symbol == "quantity":
        return FIXED_ACTIONS + bounds.width + claim.number
    if symbol in ("level", "direction"):
        return ((LOW, HIGH) if symbol == "level" else (LOWER, HIGHER))[claim.sign > 0]
    child, count = {
        "form": ("claims", 1),
        "options": ("options", len(state.parts) + 1 < len(sketch)),
        "claims": ("claims", len(state.claims) + 1 < len(part)),
        "atom": (claim.kind, 1),
        "value": ("quantity", claim.number >= 0),
    }.get(symbol, ("world", len(claim.worlds)))
    return next(action for action in _EXPANSIONS[symbol] if PRODUCTIONS[action].body.count(child) == count)


def derivation(sketch: Sketch, bounds: Bounds) -> list[tuple[State, int]] | None:
    """Each state with the action that leads towards `sketch`, or None if the decoder cannot emit it."""
    state, steps = State(), []
    while state.stack:
        if (action := _action_towards(state, sketch, bounds)) not in state.allowed(bounds):
            return None
        steps.append((state, action))
        state = state.after(action, bounds)
    return steps
