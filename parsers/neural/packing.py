"""One text and many short probes in one sequence.

The text attends only to itself. A probe attends to itself and to the text. All probes
share their positions, so their order and number change nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor

TEXT = 0
PADDING = -1


@dataclass
class Packed:
    ids: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    groups: list[int] = field(default_factory=list)
    """TEXT, or the number of a probe, from 1."""
    parts: list[int] = field(default_factory=list)
    """In the text, the option that a token is in. In a probe, the only option that the token sees. Otherwise 0."""
    marks: list[int] = field(default_factory=list)
    """Rows of the adapter's own embedding."""

    def add(self, ids: Sequence[int], start: int, group: int = TEXT, part: int = 0, mark: int = 0) -> range:
        """Append tokens at positions from `start`, and give their indexes in the sequence."""
        self.ids += ids
        self.positions += range(start, start + len(ids))
        self.groups += [group] * len(ids)
        self.parts += [part] * len(ids)
        self.marks += [mark] * len(ids)
        return range(len(self.ids) - len(ids), len(self.ids))


class Batch(NamedTuple):
    ids: Tensor
    positions: Tensor
    groups: Tensor
    parts: Tensor
    marks: Tensor

    def visible(self) -> Tensor:
        """Which tokens each token attends to."""
        reader, read = self.parts[:, :, None], self.parts[:, None, :]
        in_text, fits = (self.groups == TEXT)[:, None, :], (read == 0) | (reader == read)
        own = (self.groups[:, :, None] == self.groups[:, None, :]) & (in_text | fits)
        return own | in_text & (fits | (reader == 0))


def padded(rows: Sequence[Sequence[float]], fill: float, device: torch.device) -> Tensor:
    width = max(1, *map(len, rows))
    return torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows], device=device)


def collate(sequences: Sequence[Packed], device: torch.device) -> Batch:
    columns = {name: [getattr(sequence, name) for sequence in sequences] for name in Batch._fields}
    return Batch(*(padded(rows, PADDING if name == "groups" else 0, device) for name, rows in columns.items()))


def group_means(states: Tensor, groups: Tensor, count: int) -> Tensor:
    """The mean state of the tokens in each of the groups 1 to `count`."""
    members = (groups[:, None, :] == torch.arange(1, count + 1, device=groups.device)[None, :, None]).to(states.dtype)
    return members @ states / members.sum(-1, keepdim=True).clamp(min=1)


def by_length(lengths: Sequence[int], most_tokens: int = 2048) -> list[list[int]]:
    """Indexes in batches of similar length, each within `most_tokens` once padded."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[index] > most_tokens:
            batches.append([])
        batches[-1].append(index)
    return batches
