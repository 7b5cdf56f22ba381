"""QuaSP+Zero: QuaSP+ that chooses a property by linking the question's words to the property's word list.

The paper leaves out one property at a time. This leaves out eight at once, to train one model and not nineteen.
"""

from collections.abc import Sequence

import torch
from qrkit.parsers.ccg.lexicon import is_grammatical
from qrkit.parsers.ccg.tokens import tokenize
from qrkit.parsers.quasp.productions import FIXED_ACTIONS
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from qrkit.names import spoken

from ..accuracy import UNSEEN
from . import lstm, quarel
from .quasp_plus import prepared
from .seq2seq import START, LstmParser, Seq2Seq
from .setup import SMOKE_ROWS, Figures, Setup

_NO_CUE = {"more", "less", "easier", "harder", "first", "last"}


class Linker(Seq2Seq):
    """s(p, i) is the largest v_w' K v_i over the words w of property p, with K diagonal."""

    def __init__(self, device: torch.device) -> None:
        super().__init__(device)
        self.diagonal = nn.Parameter(torch.ones(lstm.STATIC))
        texts = [" ".join([spoken(e.name), *e.names, *e.higher, *e.lower]) for e in quarel.THEORY.properties]
        lists = [
            sorted({token.word for token in tokenize(text) if not is_grammatical(token)} - _NO_CUE) for text in texts
        ]
        self._lists = [self._static(words) for words in lists]

    def _static(self, words: Sequence[str]) -> Tensor:
        return nn.functional.normalize(self.encoder.vectors(words)[:, : lstm.STATIC])

    def links(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        words = pad_sequence([self._static(sentence) for sentence in sentences], batch_first=True) * self.diagonal
        return 10 * torch.stack([(words @ listed.T).amax(2) for listed in self._lists], 2)

    def seen_as(self, actions: Tensor) -> Tensor:
        """Every property looks the same, so that an unseen one is no surprise."""
        return torch.where(actions == START, actions, actions.clamp(max=FIXED_ACTIONS))


def run(setup: Setup) -> Figures:
    tagger, samples = prepared(
        setup, [example for example in quarel.examples(setup) if not UNSEEN & set(example.properties())]
    )
    model = Linker(setup.device)
    lstm.train(model, samples, model.loss, setup, epochs=15)
    rows = [
        row
        for split in ("train", "dev")
        for row in setup.rows(f"quarel/{split}.jsonl")
        if UNSEEN & quarel.properties(row)
    ]
    found = quarel.of_parser(
        setup, LstmParser(model, tagger.delexicalised), rows[: setup.amount(len(rows), SMOKE_ROWS)]
    )
    return found | {"substitute": f"{lstm.SUBSTITUTE}; eight properties left out together"}
