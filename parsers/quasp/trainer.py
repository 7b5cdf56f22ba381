"""`qrkit train` for quasp."""

import logging
import random
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import cache, partial

from qrkit import QrkitError, Theory
from qrkit.answers import answer_reading
from qrkit.engine.comparing import compare
from qrkit.engine.connection import Engine
from qrkit.evaluation import is_right
from qrkit.reading import Training
from qrkit.rows import Row

from ..neural import calibration, training
from .candidates import Candidates
from .examples import Example, read_examples
from .generated import generate
from .losses import loss_of
from .model import Network
from .productions import PRODUCTIONS
from .reader import Reader
from .targets import target_of
from .variations import varied, without_its_question

EPOCHS = 3
LEARNING_RATE = 7e-4
BATCH = 8
HELD_OUT = 0.05

log = logging.getLogger("qrkit")


def train(job: Training) -> None:
    examples, held_out = _split(job)
    epochs, generated = job.epochs or EPOCHS, len(examples) // 10 if job.generated is None else job.generated
    settings = {"epochs": epochs, "learning_rate": job.learning_rate or LEARNING_RATE, "generated": generated}
    network, record = training.begin(job, "quasp", Network, settings)
    encoder = network.encoder
    candidates = cache(partial(Candidates, encoder))
    rng, batches = random.Random(job.seed), []
    for _ in range(epochs):
        varieties = (varied(example, rng) for example in _epoch(examples, generated, job.without, rng))
        made = [target_of(e, encoder, candidates(e.theory), job.without, rng) for e in varieties]
        targets = [target for target in made if target]
        batches += training.shuffled_batches(targets, lambda target: len(target.features.packed.ids), BATCH, rng)
    if not batches:
        raise QrkitError("no row has a logical form that the decoder can emit")
    log.warning("Training on %d rows, and holding out %d to calibrate confidence.", len(examples), len(held_out))
    training.fit(network, batches, partial(loss_of, network), job, record)
    record = record.model_copy(update={"productions": [*map(str, PRODUCTIONS)]})
    fitted = calibration.fit(list(_outcomes(Reader(network, record), held_out)))
    training.finish(job, record.model_copy(update={"fitted": {"confidence": fitted}}), network)


def _outcomes(reader: Reader, held_out: list[tuple[Row, Example]]) -> Iterator[tuple[Sequence[float], bool]]:
    """For each held-out question whose best reading the engine answers, its raw confidence and whether it was right."""
    with closing(Engine()) as engine:
        for row, example in held_out:
            if example.kind == "whatif" or ("answer_index" not in row.fields and example.kind != "none"):
                continue
            [(readings, factors)] = reader.understand([row.question()], example.theory)
            for reading in readings[:1]:
                with suppress(QrkitError):  # a reading that contradicts itself is never answered
                    answer = answer_reading(
                        reading, compare(engine, example.theory, reading.form), example.theory, "quasp"
                    )
                    if answer.status == "answered":
                        yield factors, is_right(answer, row)


def _split(job: Training) -> tuple[list[Example], list[tuple[Row, Example]]]:
    """Among many theories whole ones are held out, because users ask about theories that the model has not seen."""
    named = None if job.theory is None else Theory.load(job.theory)
    read = [pair for path in job.files for pair in read_examples(path, named)]
    usable = [(row, e) for row, e in read if e and not set(e.properties()) & set(job.without)]
    if len(usable) < len(read):
        log.warning(
            "Leaving out %d rows: their form is missing, belies their answer or is excluded.", len(read) - len(usable)
        )
    theories = sorted({str(row.fields["theory"]) for row, _ in usable if "theory" in row.fields}, key=training.draw)
    unseen = theories[: int(len(theories) * HELD_OUT)]
    examples, held_out = [], []
    for row, example in usable:
        key = row.fields.get("para_id") or example.stem
        theory = str(row.fields.get("theory"))
        if theory in unseen if unseen and "theory" in row.fields else training.draw(str(key)) < HELD_OUT:
            held_out.append((row, example))
        else:
            examples.append(example)
    if not examples:
        raise QrkitError("there are no rows to train on")
    return examples, held_out


def _epoch(
    examples: Sequence[Example], generated: int, without: Sequence[str], rng: random.Random
) -> Iterator[Example]:
    yield from examples
    # What few rows teach is seen twice.
    yield from (e for e in examples if e.kind == "whatif" or any(len(form.worlds()) > 2 for form in e.forms))
    labelled = [example for example in examples if len(example.forms) == 1]
    yield from filter(None, map(without_its_question, rng.sample(labelled, len(labelled) // 70)))
    yield from generate(list({e.theory.origin: e.theory for e in labelled}.values()), without, generated, rng)
