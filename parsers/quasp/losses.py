"""The training objective: the likelihood of an example's forms, and direct lessons for what the encoder finds."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ..neural.training import binary_loss
from .model import Evidence, Network, steps_of
from .productions import FIXED_ACTIONS, Claim, Sketch, derivation
from .targets import UNLABELLED, Target

FORM_WEIGHT = 0.5
MISLABELLED = 0.03
"""Caps the pull of a row that is labelled only with its answer, through a link that is sometimes annotated wrongly."""


def loss_of(network: Network, targets: Sequence[Target]) -> Tensor:
    evidence = network([target.features for target in targets])
    terms = [FORM_WEIGHT * term for term in _form_losses(network, evidence, targets)]
    for index, target in enumerate(targets):
        terms += _lessons(evidence.of(index), target)
    return torch.stack(terms).sum() / len(targets)


def _form_losses(network: Network, evidence: Evidence, targets: Sequence[Target]) -> Iterator[Tensor]:
    bounds = [target.features.bounds(evidence.told.shape[1]) for target in targets]
    rows, actions, lengths = [], [], []
    for index, target in enumerate(targets):
        for sketch in target.sketches:
            steps = derivation(sketch, bounds[index]) or []
            taken = [action for _, action in steps]
            rows += [(index, before, state) for before, (state, _) in zip([FIXED_ACTIONS, *taken], steps, strict=False)]
            actions += taken
            lengths.append(len(steps))
    if not rows:
        return
    batch = steps_of(rows, bounds, evidence)
    outputs, _ = network.decoder.cell(
        pad_sequence(list(torch.split(network.decoder.inputs(batch), lengths)), batch_first=True)
    )
    hidden = torch.cat([output[:length] for output, length in zip(outputs, lengths, strict=True)])
    likelihoods = network.decoder(hidden, batch, evidence)[range(len(actions)), actions]
    by_sketch = iter(likelihoods.split(lengths))
    for target in targets:
        if target.sketches:
            likelihood = torch.stack([next(by_sketch).sum() for _ in target.sketches]).logsumexp(0)
            yield -likelihood if target.certain else -2 * torch.log(likelihood.exp() + MISLABELLED)


def _lessons(found: Evidence, target: Target) -> Iterator[Tensor]:
    count = len(target.features.slots)
    told, asked = found.told[:count], found.asked[:count]
    if target.kind == "none":  # one of the two properties is missing, but no label says which
        yield -torch.logaddexp(
            functional.logsigmoid(-told.max()), functional.logsigmoid(-asked.max()) + functional.logsigmoid(told.max())
        )
    elif target.kind == "whatif":
        yield from _intervention_lessons(found, target)
    elif target.certain:
        yield from _form_lessons(found, target, target.sketches[0])
        yield from _token_lessons(found, target)
    else:
        yield 0.5 * (binary_loss(told.max(), 1) + binary_loss(asked.max(), 1))


def _intervention_lessons(found: Evidence, target: Target) -> Iterator[Tensor]:
    pushed = [sign != 0 for sign in target.pushed]
    yield 0.5 * (binary_loss(found.several, sum(pushed) > 1) + binary_loss(found.watches, any(target.watched)))
    yield from (binary_loss(found.has_more[n, 0], sign > 0) for n, sign in enumerate(target.pushed) if sign)
    for scores, wanted in ((found.told[: len(pushed)], pushed), (found.asked[: len(pushed)], target.watched)):
        yield 0.3 * binary_loss(scores, wanted)
        rivals = [n for n, is_wanted in enumerate(wanted) if not is_wanted]
        yield from (-0.7 * scores[[n, *rivals]].log_softmax(0)[0] for n, is_wanted in enumerate(wanted) if is_wanted)


def _form_lessons(found: Evidence, target: Target, sketch: Sketch) -> Iterator[Tensor]:
    setup, *options = sketch
    indexes = range(len(target.features.slots))
    yield 0.5 * binary_loss(found.told[: len(indexes)], [n == setup[0].property for n in indexes])
    yield 0.5 * binary_loss(
        found.asked[: len(indexes)], [any(claim.property == n for claim in options[0]) for n in indexes]
    )
    yield 0.3 * binary_loss(found.distinct, options[0][0].worlds != options[1][0].worlds)
    many = len({world for part in sketch for claim in part for world in claim.worlds}) > 2
    for slot, option in enumerate(options):
        yield from (binary_loss(found.claims_more[c.property, slot], c.sign > 0) / len(options) for c in option)
        if (share := _has_more(setup, option[0].worlds[0], many)) is not None:
            yield 1.5 * binary_loss(found.has_more[setup[0].property, slot], share) / len(options)
    if (numbers := [claim.number for claim in setup])[0] >= 0:
        yield 0.3 * binary_loss(
            found.measures[: len(target.features.numbers)], [n in numbers for n in range(len(target.features.numbers))]
        )
        yield from (-0.5 * found.number_world[claim.number].log_softmax(0)[claim.worlds[0]] for claim in setup)


def _has_more(setup: tuple[Claim, ...], world: int, many: bool) -> float | None:
    """1 for the world at the top, 0 for that at the bottom, and in between for others."""
    if setup[0].number >= 0 or len(setup[0].worlds) > 1:
        return None
    for claim in setup:
        if claim.worlds[0] == world:
            return float(claim.sign > 0)
    return 0.5 if len(setup) > 1 else 0.5 - setup[0].sign * (0.25 if many else 0.5)


def _token_lessons(found: Evidence, target: Target) -> Iterator[Tensor]:
    length = len(target.mentions)
    if target.mentions[0] != UNLABELLED:
        labels = torch.tensor(target.mentions, device=found.mention.device)
        yield 0.08 * functional.cross_entropy(found.mention[:length], labels, reduction="sum")
    for role, tokens in enumerate(target.cues):
        if tokens:
            yield 0.03 * binary_loss(found.cue[:length, role], [n in tokens for n in range(length)])
