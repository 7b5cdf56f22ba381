"""`qrkit whatif --passage`."""

import shlex
from pathlib import Path

from .. import drawing, files, formats
from ..explaining import Inquiry, inquiry
from ..results import Explanation, Pushes
from ..rows import Row
from .output import proof_lines, say, warn


def row_inquiry(row: Row, passage: str | None, given: str | None) -> Inquiry | None:
    """None for a row with no passage of its own, when none was named either."""
    question = row.fields.get("question")
    own = question.get("para_steps") if isinstance(question, dict) else None
    own = row.fields.get("passage") if own is None else own
    if own is None and passage is None:
        return None
    text = question["stem"] if isinstance(question, dict) and "stem" in question else row.question()
    return inquiry(passage if own is None else own, text, row.fields.get("given") or given)


def report(result: Explanation, as_json: bool, save_theory: Path | None, draw: Path | None) -> None:
    if as_json:
        print(result.model_dump_json())
    else:
        verdict = "no effect on" if result.effect == "no_effect" else f"{result.effect} of"
        say(
            f"Answer: {verdict} “{result.outcome}” (confidence {result.confidence:.2f})",
            *proof_lines("Proof:", result.proof),
        )
    assert result.theory and result.perturbation and result.outcome
    if save_theory:
        files.write_atomically(save_theory, formats.writer(save_theory)(result.theory))
        again = ["qrkit", "whatif", "--theory", str(save_theory), "--more", result.perturbation, "--on", result.outcome]
        warn(f"Wrote {save_theory}. Edit it, then ask again: {shlex.join(again)}")
    if draw:
        drawing.draw(draw, result.theory, result, Pushes(more=[result.perturbation], less=[], on=[]))
