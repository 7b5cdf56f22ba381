"""Reading "what if ...?": the pushed properties are found as a setup's is, and those watched as an option's are."""

import math
import re
from collections.abc import Sequence

import torch

from qrkit import Theory
from qrkit.reading import Intervention, Unread

from ..layout import Layout
from .model import Evidence
from .reader import NOTHING_MATCHES, Question, Reader
from .readings import Prepared

SURE = 3.0
_LISTING = re.compile(r",? and |, (?=\w+(?: \w+){0,3},? and )")


@torch.inference_mode()
def read_interventions(reader: Reader, questions: Sequence[str], theory: Theory) -> list[Intervention | Unread]:
    checked = dict(enumerate(reader.question(text, theory, Layout(len(text))) for text in questions))
    found: dict[int, Intervention | Unread] = {n: unread for n, unread in checked.items() if isinstance(unread, Unread)}
    for batch, evidence in reader.evidence({n: q for n, q in checked.items() if isinstance(q, Question)}, slots=1):
        found |= {
            position: _intervention(question, evidence.of(row))
            for row, (position, question) in enumerate(batch.items())
        }
    return [found[position] for position in range(len(questions))]


def _intervention(question: Prepared, evidence: Evidence) -> Intervention | Unread:
    """First how many properties play each part, then which: near synonyms all match well, and only the best is meant."""
    count = len(question.names)
    told, asked = evidence.told[:count], evidence.asked[:count]
    if (matches := float(told.max().sigmoid())) < NOTHING_MATCHES:
        return Unread("this does not push any property of the theory up or down")
    several, watches = float(evidence.several.sigmoid()), float(evidence.watches.sigmoid())
    # A question watches a property only if it names something to watch, and that is in the theory.
    one, everything = watches * min(1, 4 * float(asked.max().sigmoid())) * (count > 1), 1 - watches
    shares = [min(1, 4 * matches), max(several, 1 - several), max(one, everything)]
    free = list(range(count))

    def take(scores: torch.Tensor, how_many: int) -> list[int]:
        ranked = sorted(free, key=lambda index: -float(scores[index]))
        free[:] = ranked[how_many:]
        shares.extend(float(scores[[index, *free]].softmax(0)[0]) for index in ranked[:how_many])
        return ranked[:how_many]

    def how_many(scores: torch.Tensor, least: int) -> int:
        """More than the least only if the question lists them, and each matches beyond doubt."""
        listed = 1 + len(_LISTING.findall(question.text))
        return max(least, min(listed, sum(float(scores[index]) > SURE for index in free)))

    # The best pair, so that a property that matches both parts takes the one that leaves a good partner.
    pairs = told[:, None] + asked[None, :] - 1e4 * torch.eye(count, device=told.device)
    watched = [int(pairs.argmax()) % count] if one > everything else []
    free = [index for index in free if index not in watched]
    pushed = take(told, how_many(told, 2) if several > 0.5 else 1)
    free += watched
    if watched:
        watched = take(asked, how_many(asked, 1) if several <= 0.5 else 1)
    up = evidence.has_more[:count, 0].sigmoid().tolist()
    return Intervention(
        more=tuple(question.names[index] for index in pushed if up[index] > 0.5),
        less=tuple(question.names[index] for index in pushed if up[index] <= 0.5),
        on=tuple(question.names[index] for index in watched),
        confidence=math.prod([*shares, *(max(up[index], 1 - up[index]) for index in pushed)]),
    )
