"""What QuaRel's LSTM systems share: frozen word vectors, an encoder over them, and a training schedule."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

import torch
from qrkit.parsers.neural.training import descend
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence
from transformers import AutoModel, AutoTokenizer

from .setup import Setup

Item = TypeVar("Item")

VECTORS = "sentence-transformers/all-MiniLM-L6-v2"
SUBSTITUTE = "frozen MiniLM word vectors and states for GloVe and ELMo; model-labelled logical forms"
STATIC = 384
HIDDEN = 128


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
        self.lstm = nn.LSTM(2 * STATIC, HIDDEN, layers, bidirectional=True)

    def forward(self, sentences: Sequence[Sequence[str]]) -> tuple[Tensor, Tensor]:
        """Padded states, and which of them are words."""
        packed = pack_sequence([self.dropout(self.vectors(words)) for words in sentences], enforce_sorted=False)
        states, lengths = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)
        return self.dropout(states), (torch.arange(states.shape[1]) < lengths[:, None]).to(states.device)


def train(
    model: nn.Module, items: Sequence[Item], loss_of: Callable[[list[Item]], Tensor], setup: Setup, epochs: int
) -> None:
    rng = random.Random(setup.seed)
    orders = [rng.sample(items, len(items)) for _ in range(setup.amount(epochs))]
    batches = [order[start : start + 16] for order in orders for start in range(0, len(order), 16)]
    descend(model.to(setup.device), batches, loss_of, lambda _: 3e-3, setup.seed)
