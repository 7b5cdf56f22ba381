"""What QUARTET's BERT systems share: reading steps and a question, training, and scoring."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from qrkit.parsers.neural.devices import matrix_format
from qrkit.parsers.neural.packing import padded
from qrkit.parsers.neural.training import descend, shuffled_batches
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from . import wiqa
from .setup import Figures, Setup
from .wiqa import Question

BERT, ROBERTA, SMALL = (
    "google-bert/bert-base-uncased",
    "FacebookAI/roberta-base",
    "sentence-transformers/all-MiniLM-L6-v2",
)
# The rate is for a base model, and above the paper's 1e-5 because there are far fewer steps. Narrower models take more.
RATE, BASE_WIDTH = 3e-5, 768
HEAD_RATE = 3e-4
BATCH = 8


class Read(NamedTuple):
    whole: Tensor
    """The first token, from two of the top layers."""
    steps: Tensor
    """Each step's marker, from layer 2 and the top one."""
    present: Tensor


class Reader(nn.Module):
    def __init__(self, setup: Setup, name: str = BERT) -> None:
        super().__init__()
        name = setup.encoder or (SMALL if setup.smoke else name)
        self.tokenizer, self.pretrained = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
        self.pretrained.get_input_embeddings().requires_grad_(False)
        self.width, self.dropout = 2 * self.pretrained.config.hidden_size, nn.Dropout(0.2)

    def forward(self, questions: Sequence[Question]) -> Read:
        tokenizer, device = self.tokenizer, self.pretrained.device
        sequences, markers = [], []
        for question in questions:
            ids, places = [tokenizer.cls_token_id], []
            for step in question.steps:
                ids += [*tokenizer.encode(step, add_special_tokens=False), tokenizer.sep_token_id]
                places.append(len(ids) - 1)
            asked = f"suppose {question.perturbation} happens, how will it affect {question.effect}?".lower()
            sequences.append([*ids, *tokenizer.encode(asked, add_special_tokens=False), tokenizer.sep_token_id])
            markers.append(places)
        ids = padded(sequences, tokenizer.pad_token_id, device)
        with torch.autocast(device.type, torch.bfloat16, enabled=matrix_format(device) == torch.bfloat16):
            layers = self.pretrained(ids, ids != tokenizer.pad_token_id, output_hidden_states=True).hidden_states
        low, high = (self.dropout(torch.cat([layers[a], layers[b]], 2).float()) for a, b in ((2, -1), (-2, -1)))
        steps = pad_sequence([states[places] for states, places in zip(low, markers, strict=True)], batch_first=True)
        return Read(high[:, 0], steps, padded(markers, 0, device) > 0)


def labels(questions: Sequence[Question], field: str, like: Tensor) -> Tensor:
    return torch.tensor([getattr(question, field) for question in questions], device=like.device)


def train_and_score(setup: Setup, build: Callable[[], nn.Module], share: float = 1) -> Figures:
    model, generated = (
        build().to(setup.device),
        wiqa.generate(setup, setup.amount(int(share * setup.questions), 2 * BATCH)),
    )
    batches = shuffled_batches(
        generated, lambda group: len(" ".join(group[0].steps).split()), BATCH, random.Random(setup.seed)
    )
    rate = RATE * (BASE_WIDTH / model.reader.pretrained.config.hidden_size) ** 2
    descend(model, batches, model.loss, lambda name: rate if ".pretrained." in name else HEAD_RATE, setup.seed)
    rows, asked = wiqa.dev(setup)
    questions = [*map(wiqa.unlabelled, asked)]
    with torch.inference_mode():
        results = [
            result for start in range(0, len(questions), 16) for result in model.predict(questions[start : start + 16])
        ]
    return wiqa.figures(rows, results) | {
        "encoder": model.reader.pretrained.name_or_path,
        "substitute": f"{len(generated):,} regenerated questions; model-labelled steps",
    }
