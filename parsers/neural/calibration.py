"""Turning a network's probabilities into ones that come true as often as they say."""

import math
from collections.abc import Sequence

import torch

UNCALIBRATED = (1.0, 0.0)
_PRIOR = 2


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-7), 1 - 1e-7)
    return math.log(probability / (1 - probability))


def calibrated(factors: Sequence[float], fitted: Sequence[float] | None) -> float:
    """The product of the factors, each after Platt scaling with its own slope and offset in `fitted`."""
    fitted = fitted or UNCALIBRATED * len(factors)
    scaled = (
        slope * _log_odds(p) + offset for p, slope, offset in zip(factors, fitted[::2], fitted[1::2], strict=True)
    )
    return math.prod(1 / (1 + math.exp(-value)) for value in scaled)


def fit(observed: Sequence[tuple[Sequence[float], bool]]) -> list[float]:
    """Maximum likelihood for `calibrated`, pulled towards no change when there are few cases."""
    if not observed:
        return []
    odds = torch.tensor([[_log_odds(p) for p in factors] for factors, _ in observed], dtype=torch.float64)
    right = torch.tensor([outcome for _, outcome in observed], dtype=torch.float64)
    start = torch.tensor([UNCALIBRATED] * odds.shape[1], dtype=torch.float64)
    values = start.clone().requires_grad_()
    optimizer = torch.optim.Adam([values], lr=0.03)
    with torch.enable_grad():
        for _ in range(400):
            predicted = (odds * values[:, 0] + values[:, 1]).sigmoid().prod(1)
            loss = torch.nn.functional.binary_cross_entropy(predicted, right, reduction="sum")
            optimizer.zero_grad()
            torch.autograd.backward(loss + _PRIOR * (values - start).square().sum())
            optimizer.step()
    return [round(value, 4) for value in values.flatten().tolist()]
