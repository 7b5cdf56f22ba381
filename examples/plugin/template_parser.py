"""A complete third-party front end. Install this folder with pip, then pass `--parser template`."""

import json
import re
from collections.abc import Sequence

from qrkit import Reading, Theory

TEMPLATE = re.compile(
    r"(?P<first>.+?) has (?P<told>more|less) (?P<known>.+?) than (?P<second>.+?)\. "
    r"Which has (?P<asked>more|less) (?P<wanted>.+?)\?"
)
DIRECTION = {"more": "higher", "less": "lower"}


class TemplateParser:
    """Reads "X has more P than Y. Which has less Q?" and nothing else."""

    def read(self, questions: Sequence[str], theory: Theory) -> list[list[Reading]]:
        return [self._read_one(question, theory) for question in questions]

    def _read_one(self, question: str, theory: Theory) -> list[Reading]:
        names = {entry.name.replace("_", " "): json.dumps(entry.name) for entry in theory.properties}
        match = TEMPLATE.fullmatch(question) if len(question) < 300 else None
        if not match or match["known"] not in names or match["wanted"] not in names:
            return []
        setup = f"qrel({names[match['known']]}, {DIRECTION[match['told']]}, world1)"
        options = [f"qrel({names[match['wanted']]}, {DIRECTION[match['asked']]}, {w})" for w in ("world1", "world2")]
        reading = Reading(
            form=f"{setup} -> {' ; '.join(options)}",
            confidence=1.0,
            kind="which",
            worlds={"world1": match["first"], "world2": match["second"]},
            spans={"world1": [match.span("first")], "world2": [match.span("second")]},
        )
        return [reading]
