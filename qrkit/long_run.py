"""Levins' loop analysis: how an equilibrium responds to a sustained push, with feedback included."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from . import limits
from .errors import QrkitError
from .results import LongRun, LongRunEffect
from .theory import Theory

AGREEMENT = 0.95
ENOUGH_MODELS = 4000
FEW_MODELS = 100
_DRAWS_AT_ONCE = 500
_ROUNDING = 1e-10

Floats = NDArray[np.float64]


def long_run(theory: Theory, pushes: dict[str, int], targets: Sequence[str], context: str | None) -> LongRun:
    if theory.contexts and context is None:
        raise QrkitError(f"--long-run needs one --context: {', '.join(map(repr, theory.contexts))}")
    links = {(link.cause, link.effect, link.sign) for link in theory.links if link.context in (None, context)}
    names = sorted({*pushes, *(name for link in links for name in link[:2])})
    if len(names) > limits.LONG_RUN_PROPERTIES:
        raise QrkitError(f"--long-run takes up to {limits.LONG_RUN_PROPERTIES} linked properties, not {len(names):,}")
    notes = []
    if not any(link.cause == link.effect for link in theory.links):
        links |= {(name, name, "-") for name in names}
        notes.append("The theory has no self-link, so every property is assumed to limit itself.")
    index = {name: position for position, name in enumerate(names)}
    push = np.array([pushes.get(name, 0) for name in names], dtype=float)
    signs, drawn = _responses([(index[effect], index[cause], sign) for cause, effect, sign in sorted(links)], push)
    if not len(signs):
        reason = (
            f"no stable model was found among {drawn:,} with these signs, so there may be no equilibrium to respond"
        )
        return LongRun(status="undetermined", reason=reason, notes=notes)
    if len(signs) < FEW_MODELS:
        notes.append(f"Only {len(signs)} of {drawn:,} models were stable, so the shares are rough.")
    effects = [_effect(name, signs[:, index[name]] if name in index else np.zeros(1)) for name in targets]
    return LongRun(effects=effects, stable_models=len(signs), notes=notes)


def _responses(entries: list[tuple[int, int, str]], push: Floats) -> tuple[Floats, int]:
    """The sign of each property's response in each stable model, and how many models were drawn."""
    rng, size = np.random.default_rng(0), len(push)
    most = min(100_000, max(ENOUGH_MODELS, 10**9 // size**3))  # finding eigenvalues costs the cube of the size
    found, drawn = np.zeros((0, size)), 0
    while len(found) < ENOUGH_MODELS and drawn < most:
        matrices = np.zeros((_DRAWS_AT_ONCE, size, size))
        for row, column, sign in entries:
            matrices[:, row, column] += rng.uniform(0 if sign == "+" else -1, 0 if sign == "-" else 1, _DRAWS_AT_ONCE)
        stable = matrices[np.linalg.eigvals(matrices).real.max(axis=1) < -1e-9]
        pressed = push * rng.uniform(size=(len(stable), size))
        response = -np.linalg.solve(stable, pressed[..., None])[..., 0]
        response[np.abs(response) <= _ROUNDING * np.abs(response).max(axis=1, keepdims=True)] = 0
        found, drawn = np.concatenate([found, np.sign(response)]), drawn + _DRAWS_AT_ONCE
    return found, drawn


def _effect(name: str, signs: Floats) -> LongRunEffect:
    shares = {effect: float(np.mean(signs == sign)) for effect, sign in (("more", 1), ("less", -1), ("no_effect", 0))}
    likeliest = max(shares, key=shares.__getitem__)
    effect = likeliest if shares[likeliest] >= AGREEMENT else "ambiguous"
    return LongRunEffect.model_validate({"property": name, "effect": effect, "agreement": round(shares[likeliest], 4)})
