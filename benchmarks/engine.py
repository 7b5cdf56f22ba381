"""Logical forms a second when warm, and one cold `solve --lf`."""

import random
import time
from unittest import mock

import qrkit

from .measure import median_run


def rate(reasoner: qrkit.Reasoner, forms: list[str]) -> str:
    reasoner.solve_lf(forms[0])
    started = time.perf_counter()
    answered = sum(reasoner.solve_lf(form).status == "answered" for form in forms)
    return f"{len(forms) / (time.perf_counter() - started):,.0f} logical forms a second, {answered:,} answered"


def main() -> None:
    rng = random.Random(0)
    theory = qrkit.Theory.load("quarel")
    forms = []
    for number in range(10_000):  # all different, all answerable, in QuaRel's two templates
        context = rng.choice(theory.links).context
        names = sorted({name for link in theory.links if link.context == context for name in (link.cause, link.effect)})
        known, asked = rng.sample(names, 2)
        a, b = f"a{number}", f"b{number}"
        setup = f"qrel({known}, lower, {a})" if number % 3 else f"qval({known}, low, {a}), qval({known}, high, {b})"
        forms.append(f"{setup} -> qrel({asked}, higher, {a}) ; qrel({asked}, higher, {b})")
    with qrkit.Reasoner(theory) as reasoner:
        print(f"warm: {rate(reasoner, forms)}")
    with qrkit.Reasoner(theory) as reasoner, mock.patch("qrkit.engine.connection.KEPT_REPLIES", 0):
        print(f"warm, with no replies remembered: {rate(reasoner, forms)}")
    print(f"cold solve --lf: {median_run('solve', '--lf', forms[0])}")


if __name__ == "__main__":
    main()
