"""From the engine's judgement of a reading to an `Answer`."""

import shlex
from collections.abc import Sequence

from . import advice
from .engine.comparing import Finding, JudgedOption, Judgement
from .forms import LogicalForm, Qrel, claims_text, option_letter
from .names import spoken
from .proofs import Wording
from .reading import Reading, Unread
from .results import Answer, OptionVerdict
from .theory import Theory


def answer_form(form: LogicalForm, judgement: Judgement, theory: Theory) -> Answer:
    texts = [claims_text(option) for option in form.options]
    return Answer.model_validate(_fields(form, judgement, theory, texts, {}, lettered=True))


def answer_reading(reading: Reading, judgement: Judgement, theory: Theory, parser: str) -> Answer:
    lettered = reading.kind == "choice" and reading.lettered
    fields = _fields(reading.form, judgement, theory, _option_texts(reading), _phrases(reading), lettered=lettered)
    return Answer.model_validate(fields | _as_read(reading, parser))


def why_unread(readings: Sequence[Reading], theory: Theory) -> str:
    if not isinstance(readings, Unread):
        return "the parser found no reading of the question"
    return advice.for_no_property(theory, readings.phrase) if readings.phrase else readings.reason


def doubt(confidence: float, threshold: float, guess: str) -> str:
    return (
        f"not sure what the question means (confidence {confidence:.2f}, below {threshold:.2f}). "
        f"The best guess is that {guess}. Reword it, or pass --min-confidence 0 to accept a guess."
    )


def unsure(readings: Sequence[Reading], theory: Theory, parser: str, threshold: float) -> Answer:
    """The refusal of a reading below the threshold. It says what the parser thought was meant."""
    best = readings[0]
    wording = Wording(best.form, _phrases(best))
    asked = ", or whether ".join(wording.claims(option) for option in best.form.options)
    reason = doubt(best.confidence, threshold, f"{wording.claims(best.form.setup)}, and that it asks whether {asked}")
    if best.unmatched:
        guesses = [atom.property for reading in readings for atom in reading.form.atoms()]
        reason += f"\nIt seems that {advice.for_no_property(theory, best.unmatched, guesses)}"
    return Answer.model_validate({"status": "not_understood", "reason": reason} | _as_read(best, parser))


def _as_read(reading: Reading, parser: str) -> dict[str, object]:
    fields: dict[str, object] = {"confidence": round(reading.confidence, 4), "parser": parser, "lf": str(reading.form)}
    return fields | {"worlds": reading.worlds, "spans": reading.spans}


def _phrases(reading: Reading) -> dict[str, str]:
    """A lone world that the question does not name, as in "what happens if ...?", goes unmentioned."""
    worlds = reading.form.worlds()
    return ({worlds[0]: ""} if len(worlds) == 1 else {}) | reading.worlds


def _option_texts(reading: Reading) -> list[str]:
    claims = [option[0] for option in reading.form.options]
    if reading.kind == "which":
        return [reading.worlds.get(claim.world) or claim.world for claim in claims]
    if reading.kind == "how":
        return [claim.direction if isinstance(claim, Qrel) else str(claim.value) for claim in claims]
    if reading.kind == "yesno":
        return ["yes", *["no"] * (len(claims) - 1)]
    return list(reading.options) or [claims_text(option) for option in reading.form.options]


def _fields(
    form: LogicalForm, judgement: Judgement, theory: Theory, texts: list[str], phrases: dict[str, str], lettered: bool
) -> dict[str, object]:
    wording = Wording(form, phrases)
    verdicts = [option.verdict for option in judgement.options]
    shown = next((verdicts.index(v) for v in ("follows", "ambiguous", "undecided", "open") if v in verdicts), 0)
    fields: dict[str, object] = {
        "status": judgement.status,
        "lf": str(form),
        "property": form.options[shown][0].property,
        "options": [
            OptionVerdict(label=option_letter(index), verdict="open" if verdict == "undecided" else verdict, text=text)
            for index, (verdict, text) in enumerate(zip(verdicts, texts, strict=True))
        ],
    }
    following = [option for option in judgement.options if option.verdict == "follows"]
    fields["proof"] = [step for option in following or [judgement.options[shown]] for step in wording.proof(option)]
    if judgement.status == "answered":
        sentence = wording.claims(form.options[shown])
        fields |= {"answer": texts[shown], "sentence": f"{sentence[0].upper()}{sentence[1:]}."}
        return fields | {"choice": option_letter(shown) if lettered else None}
    if following:
        letters = [option_letter(index) for index, verdict in enumerate(verdicts) if verdict == "follows"]
        return fields | {"reason": f"more than one option follows: {' and '.join(letters)}"}
    return fields | {"reason": _reason(judgement.options[shown], form, theory)}


def _reason(option: JudgedOption, form: LogicalForm, theory: Theory) -> str:
    if option.verdict == "refuted":
        return "the opposite of the claim follows" if len(form.options) == 1 else "every option is refuted"
    judged = next(atom for atom in option.atoms if atom.verdict == option.verdict)
    asked = spoken(judged.atom.property)
    outcomes = {finding.outcome: finding for finding in judged.findings}
    if not outcomes:
        return f"a value of {asked} follows only from the setup, which does not settle it"
    if "ambiguous" in outcomes:
        return f"chains of both signs reach {asked}, so it could be higher or lower." + _if_pushed(
            outcomes["ambiguous"], theory
        )
    if "undecided" in outcomes:
        return f"the search for chains to {asked} reached its bound"
    if "unknown" in outcomes:
        return f"a chain reaches {asked} through a link of unknown sign (q?)"
    if "unordered" in outcomes:
        return f"the values of {asked} cannot be put in order; a theory orders named values with higher-than"
    return _no_chain(form, judged.atom.property, theory)


def _if_pushed(finding: Finding, theory: Theory) -> str:
    forward = next((s for s in finding.support if s.steps and not any(backward for _, backward in s.steps)), None)
    if forward is None or finding.forward_only not in {"higher", "lower"}:
        return ""
    flag = "--more" if forward.difference == "higher" else "--less"
    command = [
        "qrkit",
        "whatif",
        "--theory",
        theory.origin or "THEORY",
        flag,
        forward.observed,
        "--on",
        finding.property,
    ]
    return (
        f" If {spoken(forward.observed)} was made {forward.difference}, and not just seen to be, only the forward "
        f"chain counts and {spoken(finding.property)} is {finding.forward_only}: {shlex.join(command)}"
    )


def _no_chain(form: LogicalForm, asked: str, theory: Theory) -> str:
    observed = list(dict.fromkeys(atom.property for atom in form.setup))
    reason = f"no chain joins {' or '.join(map(spoken, observed))} to {spoken(asked)}"
    if len(form.setup) > 1 or not isinstance(form.setup[0], Qrel) or len(form.worlds()) > 2:
        reason += " from a difference that the setup shows between these worlds"
    return reason if asked in observed else f"{reason}.{advice.for_no_chain(theory, observed[0], asked)}"
