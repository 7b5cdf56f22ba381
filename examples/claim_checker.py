"""Checks a language model's qualitative claims against a theory.

Give the model the theory's property names, and ask it to restate each causal claim that it makes as one JSON line,
like those below. Pipe the lines to this program, or run it as it is.
"""

import json
import sys

import qrkit

SAMPLE = """
{"change": "tax", "direction": "more", "affects": "price", "claims": "more"}
{"change": "competition", "direction": "more", "affects": "price", "claims": "more"}
{"change": "income", "direction": "less", "affects": "supply", "claims": "less"}
{"change": "inflation", "direction": "more", "affects": "price", "claims": "more"}
"""


def check(reasoner: qrkit.Reasoner, claim: dict[str, str]) -> str:
    pushed = [claim["change"]]
    more, less = (pushed, []) if claim["direction"] == "more" else ([], pushed)
    try:
        [effect] = reasoner.whatif(more=more, less=less, on=[claim["affects"]]).effects
    except qrkit.QrkitError as error:
        return f"UNCHECKED: {error}"
    if effect.effect not in ("more", "less"):
        return f"UNSUPPORTED: the theory's verdict is {effect.effect}"
    path = " -> ".join([claim["change"], *(step.to for chain in effect.chains for step in chain)])
    return f"{'SUPPORTED' if effect.effect == claim['claims'] else 'CONTRADICTED'}: {path} gives {effect.effect}"


if __name__ == "__main__":
    lines = (not sys.stdin.isatty() and sys.stdin.read().strip()) or SAMPLE.strip()
    with qrkit.Reasoner("prices") as reasoner:
        for line in lines.splitlines():
            print(check(reasoner, json.loads(line)))
