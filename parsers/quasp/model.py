"""The network: what the encoder finds in a question, and a decoder that scores the next action from it."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..neural.adapters import Adapted, head
from ..neural.encoder import Encoder
from ..neural.packing import TEXT, collate, group_means, padded
from .features import Features
from .productions import (
    FIRST_WORLD,
    FIXED_ACTIONS,
    HIGH,
    HIGHER,
    LOW,
    LOWER,
    MOST_OPTIONS,
    SYMBOLS,
    WORLDS,
    Bounds,
    State,
)

HIDDEN = 128
IMPOSSIBLE = -1e4


class Evidence(NamedTuple):
    """Logits, and vectors for the decoder. B questions, P properties, K options, T tokens, N numbers."""

    told: Tensor  # B P: the setup is about this property
    asked: Tensor  # B P: the options are
    asked_by: Tensor  # B P K: this option is
    claims_more: Tensor  # B P K: this option claims more of it
    has_more: Tensor  # B P K: the setup gives this option's world more of it
    distinct: Tensor  # B: the options are about different worlds
    several: Tensor  # B: a what-if pushes more than one property
    watches: Tensor  # B: a what-if names a property to watch
    mention: Tensor  # B T 1+WORLDS
    cue: Tensor  # B T 2: the token expresses the setup's property; the asked one
    measures: Tensor  # B N: the number is a value in the setup
    number_world: Tensor  # B N WORLDS
    by_part: Tensor  # B 1+K HIDDEN: the whole question, then each option
    by_property: Tensor  # B P 1+K HIDDEN: the probe, then each of its slots

    def of(self, question: int | slice) -> "Evidence":
        return Evidence._make(field[question] for field in self)

    def about(self, told: int, asked: int) -> "Evidence":
        """With every other property ruled out."""
        index = torch.arange(self.told.shape[1], device=self.told.device)
        return self._replace(
            told=self.told.masked_fill(index != told, IMPOSSIBLE / 2),
            asked_by=self.asked_by.masked_fill(index[:, None] != asked, IMPOSSIBLE / 2),
        )

    def world_has_more(self) -> Tensor:
        """B P WORLDS. When both options are about one world, the second world is its opposite."""
        first, second, *rest = self.has_more.unbind(-1)
        distinct = self.distinct.sigmoid()[:, None]
        return torch.stack([first, distinct * second - (1 - distinct) * first, *rest], -1)


class Steps(NamedTuple):
    """Decoder states as tensors, one row each."""

    question: Tensor
    previous: Tensor
    symbol: Tensor
    part: Tensor
    place: Tensor
    property: Tensor
    sign: Tensor
    number: Tensor
    next_number: Tensor
    told: Tensor
    first_asked: Tensor
    second_asked: Tensor
    allowed: Tensor


def steps_of(rows: Sequence[tuple[int, int, State]], bounds: Sequence[Bounds], evidence: Evidence) -> Steps:
    """Each row is a question's index, the action before, and the state."""
    width = FIXED_ACTIONS + evidence.told.shape[1] + evidence.measures.shape[1]
    columns, allowed = [], []
    for row, (question, previous, state) in enumerate(rows):
        claim, parts = state.claim, state.parts
        asked = parts[1] if len(parts) > 1 else ()
        place = [question, min(previous, FIXED_ACTIONS), SYMBOLS.index(state.stack[0]), len(parts), len(state.claims)]
        current = [claim.property, -claim.sign if claim.worlds else claim.sign, claim.number, state.next_number()]
        earlier = [parts[0][0].property if parts else -1, *(asked[n].property if asked else -1 for n in (0, -1))]
        columns.append(place + current + earlier)
        allowed += [row * width + action for action in state.allowed(bounds[question])]
    mask = torch.zeros(len(rows) * width, dtype=torch.bool)
    mask[allowed] = True
    device = evidence.told.device
    return Steps._make([*torch.tensor(columns, device=device).unbind(1), mask.view(-1, width).to(device)])


class Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.previous = nn.Embedding(FIXED_ACTIONS + 1, HIDDEN)
        self.symbol = nn.Embedding(len(SYMBOLS), HIDDEN)
        self.part = nn.Embedding(1 + MOST_OPTIONS, HIDDEN)
        self.cell = nn.GRU(HIDDEN, HIDDEN, batch_first=True)
        self.mix = nn.Sequential(nn.Linear(4 * HIDDEN, 2 * HIDDEN), nn.GELU(), nn.Linear(2 * HIDDEN, FIXED_ACTIONS))
        self.reuse = nn.Parameter(torch.tensor([-3.0, 5.0, -3.0]))

    def inputs(self, steps: Steps) -> Tensor:
        inputs: Tensor = self.previous(steps.previous) + self.symbol(steps.symbol) + self.part(steps.part)
        return inputs

    def forward(self, hidden: Tensor, steps: Steps, evidence: Evidence) -> Tensor:
        """Log-probabilities of the next action."""
        scores = [
            self._fixed(hidden, steps, evidence),
            self._properties(steps, evidence),
            self._numbers(steps, evidence),
        ]
        return torch.cat(scores, 1).masked_fill(~steps.allowed, IMPOSSIBLE).log_softmax(1)

    def _fixed(self, hidden: Tensor, steps: Steps, evidence: Evidence) -> Tensor:
        question, entry, option = steps.question, steps.property.clamp(min=0), (steps.part - 1).clamp(min=0)
        focus = evidence.by_property[question, entry, steps.part] * (steps.property >= 0)[:, None]
        context = [hidden, focus, evidence.by_part[question, 0], evidence.by_part[question, steps.part]]
        scores: Tensor = self.mix(torch.cat(context, 1))
        # The encoder's own findings go straight into the scores, which leaves the decoder little to learn but form.
        in_setup, has_more = steps.part == 0, evidence.world_has_more()[question, entry]
        direction = evidence.claims_more[question, entry, option] * ~in_setup / 2
        level = has_more[:, 0] * (steps.place == 0) / 2
        by_number = evidence.number_world[question, steps.number.clamp(min=0)] * (steps.number >= 0)[:, None]
        own_world = nn.functional.one_hot(option, WORLDS) * evidence.distinct[question, None] * (option > 0)[:, None]
        direct = torch.zeros_like(scores)
        direct[:, [HIGHER, LOWER, HIGH, LOW]] = torch.stack([direction, -direction, level, -level], 1)
        direct[:, FIRST_WORLD:] = torch.where(
            in_setup[:, None], has_more * steps.sign[:, None] / 2 + by_number, own_world
        )
        return scores + direct

    def _properties(self, steps: Steps, evidence: Evidence) -> Tensor:
        index = torch.arange(evidence.told.shape[1], device=steps.part.device)
        asked = evidence.asked_by[steps.question, :, (steps.part - 1).clamp(min=0)]
        asked = asked + self.reuse[0] * (index == steps.told[:, None])
        asked = asked + self.reuse[1] * ((index == steps.first_asked[:, None]) | (index == steps.second_asked[:, None]))
        return torch.where(steps.part[:, None] == 0, evidence.told[steps.question], asked)

    def _numbers(self, steps: Steps, evidence: Evidence) -> Tensor:
        skipped = torch.arange(evidence.measures.shape[1], device=steps.part.device) - steps.next_number[:, None]
        return evidence.measures[steps.question] + self.reuse[2] * skipped


class Network(Adapted):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__(encoder)
        self.of_question = head(encoder, 5)
        self.of_token = head(encoder, 1 + WORLDS + 2)
        self.of_number = head(encoder, 1 + WORLDS)
        self.of_probe = head(encoder, 4)
        self.of_slot = head(encoder, 4)
        self.summary = nn.Sequential(nn.Linear(encoder.output_width, HIDDEN), nn.LayerNorm(HIDDEN))
        self.decoder = Decoder()
        self.to(encoder.device)

    def forward(self, questions: Sequence[Features]) -> Evidence:
        device = self.encoder.device
        batch = collate([question.packed for question in questions], device)
        states = self.dropout(self.encode(batch))
        count, rows = max(len(question.slots) for question in questions), torch.arange(len(questions), device=device)
        flat = [[[*slots, 0, 0, 0][:MOST_OPTIONS] for slots in question.slots] for question in questions]
        places = padded([[n for slots in question for n in slots] for question in flat], 0, device).view(
            -1, count, MOST_OPTIONS
        )
        present = places > 0
        slots = states[rows[:, None, None], places]
        probes = group_means(states, batch.groups * (batch.parts == 0), count)
        options = group_means(states, batch.parts * (batch.groups == TEXT), MOST_OPTIONS)
        whole = group_means(states, (batch.groups == TEXT).long(), 1)
        overall, tokens = self.of_question(whole[:, 0]), self.of_token(states)
        numbers = padded([question.number_tokens for question in questions], 0, device)
        of_number = self.of_number(states[rows[:, None], numbers])
        of_slot = self.of_slot(slots) * present[..., None]
        of_probe = self.of_probe(probes)
        mean_slot = of_slot.sum(2) / present.sum(2, keepdim=True).clamp(min=1)
        absent = ~present[..., 0] * IMPOSSIBLE
        asked = of_probe[..., 1] + overall[:, 1:2] + absent
        first = nn.functional.one_hot(torch.zeros((), dtype=torch.long, device=device), MOST_OPTIONS)
        return Evidence(
            told=of_probe[..., 0] + mean_slot[..., 0] + overall[:, :1] + absent,
            asked=asked + mean_slot[..., 1],
            asked_by=asked[..., None] + of_slot[..., 1],
            claims_more=of_slot[..., 2] + of_probe[..., 2:3] * first,
            has_more=of_slot[..., 3] + of_probe[..., 3:4] * first,
            distinct=overall[:, 2],
            several=overall[:, 3],
            watches=overall[:, 4],
            mention=tokens[..., : 1 + WORLDS] + nn.functional.pad(tokens.new_zeros(1), (0, WORLDS), value=-2.0),
            cue=tokens[..., 1 + WORLDS :] - 2,
            measures=of_number[..., 0],
            number_world=of_number[..., 1:] + tokens[rows[:, None], numbers, 1 : 1 + WORLDS],
            by_part=self.summary(torch.cat([whole, options], 1)),
            by_property=self.summary(torch.cat([probes[:, :, None], slots], 2)),
        )
