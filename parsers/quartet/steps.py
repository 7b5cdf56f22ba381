"""Choosing the steps at which a change enters a passage and leaves it."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor

from .model import Judged, content_stems

# Log-odds, chosen on the dev questions.
SHARED_WORD = 2.0
PER_STEP = 0.8
USUAL_SPAN = 1.5


def best_steps(steps: Sequence[str], texts: tuple[str, str], cause: Judged, effect: Judged) -> tuple[int, int]:
    """The likeliest entry and exit with the entry first. Each event has a view of both."""
    entered, left = (SHARED_WORD * _shared_words(steps, text) for text in texts)
    entered, left = entered + (cause.entry + effect.entry / 2).cpu(), left + (cause.exit / 2 + effect.exit).cpu()
    spans = torch.arange(len(steps)) - torch.arange(len(steps))[:, None]
    scores = entered[:, None] + left - PER_STEP * (spans - USUAL_SPAN).abs()
    return divmod(int(scores.masked_fill(spans < 0, -torch.inf).argmax()), len(steps))


def _shared_words(steps: Sequence[str], event: str) -> Tensor:
    """Each word of the event has one vote, split between the steps that have it."""
    wanted = content_stems(event)
    shared = [content_stems(step) & wanted for step in steps]
    uses = Counter(word for words in shared for word in words)
    return torch.tensor([sum(1 / uses[word] for word in words) for words in shared])
