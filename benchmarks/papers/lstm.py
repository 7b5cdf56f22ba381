"""What QuaRel's LSTM systems share: frozen word vectors, an encoder over them, and a training schedule."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

import torch
from qrkit.parsers.neural.training import descend, shuffled_batches
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from .setup import Setup

Item = TypeVar("Item", bound=tuple[list[str], object])

VECTORS = "sentence-transformers/all-MiniLM-L6-v2"
SUBSTITUTE = "frozen MiniLM word vectors and states for GloVe and ELMo; model-labelled logical forms"
STATIC = 384
HIDDEN = 128
BATCH = 16
RATE = 3e-3


class Vectors:
    """For each word, a static vector as GloVe would give, then a contextual one as ELMo would."""

    def __init__(self, device: torch.device) -> None:
        self._tokenizer, self._model = (
            AutoTokenizer.from_pretrained(VECTORS),
            AutoModel.from_pretrained(VECTORS).to(device),
        )
        self._known: dict[tuple[str, ...], Tensor] = {}

    @torch.no_grad()
    def __call__(self, words: Sequence[str]) -> Tensor:
        if (key := tuple(words)) not in self._known:
            encoded = self._tokenizer(list(key), is_split_into_words=True, return_tensors="pt").to(self._model.device)
            static = nn.functional.normalize(self._model.get_input_embeddings()(encoded.input_ids[0])) * STATIC**0.5 / 2
            pieces = torch.cat([static, self._model(**encoded).last_hidden_state[0]], 1)
            members = pieces.new_tensor([[owner == word for owner in encoded.word_ids()] for word in range(len(key))])
            self._known[key] = members @ pieces / members.sum(1, keepdim=True).clamp(min=1)
        return self._known[key]


vectors_on = cache(Vectors)


class Encoder(nn.Module):
    def __init__(self, device: torch.device, layers: int = 1) -> None:
        super().__init__()
        self.vectors = vectors_on(device)
        self.dropout = nn.Dropout(0.3)
        self.lstm = nn.LSTM(2 * STATIC, HIDDEN, layers, bidirectional=True, batch_first=True)

    def forward(self, sentences: Sequence[Sequence[str]]) -> tuple[Tensor, Tensor]:
        """Padded states, and which of them are words."""
        # Packed sequences are many times slower on a CPU. Batches are of like length, so there is little padding.
        states, _ = self.lstm(self.dropout(pad_sequence([*map(self.vectors, sentences)], batch_first=True)))
        lengths = torch.tensor([*map(len, sentences)], device=states.device)
        return self.dropout(states), torch.arange(states.shape[1], device=states.device) < lengths[:, None]


def train(
    model: nn.Module, items: Sequence[Item], loss_of: Callable[[list[Item]], Tensor], setup: Setup, epochs: int
) -> None:
    """Each item is a sentence's words and its label."""
    rng, epochs = random.Random(setup.seed), setup.amount(epochs)
    batches = [batch for _ in range(epochs) for batch in shuffled_batches(items, lambda item: len(item[0]), BATCH, rng)]
    descend(model.to(setup.device), batches, loss_of, lambda _: RATE, setup.seed)
