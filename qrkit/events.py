"""Finding the two events of "suppose X happens, how will it affect Y?", in that wording or an ordinary one."""

import html
import re
from typing import NamedTuple

LONGEST = 600

_IF = r"(?:what if|if|when|suppose(?: that)?|supposing|imagine(?: that)?|assume(?: that)?)"
_WILL = r"(?:will|would|does|do|did|might|could)"
_HAPPENS = rf"what (?:{_WILL} )?(?:happens?|happened|becomes?) (?:to|of)"
_AFFECTS = rf"how {_WILL} (?:it|this|that) (?:affect|change|influence)"
# Each pattern, and whether its effect is a thing ("the clouds") and not an event ("more clouds form").
_WORDINGS = [
    (rf"suppose (?P<x>.+?)[ .]+happens ?,? {_AFFECTS} (?P<y>.+)", False),
    (rf"{_IF} (?P<x>.+?)[,.;?]? (?:then )?(?:{_HAPPENS}|{_AFFECTS}|what is the effect on) (?P<y>.+)", True),
    (rf"{_HAPPENS} (?P<y>.+?),? {_IF} (?P<x>.+)", True),
    (rf"how {_WILL} (?P<y>.+?) (?:change|be affected),? (?:{_IF}|by) (?P<x>.+)", True),
    (rf"how (?:is|are) (?P<y>.+?) affected,? (?:{_IF}|by) (?P<x>.+)", True),
    (rf"how {_WILL} (?P<x>.+?) (?:affect|change|influence) (?P<y>.+)", True),
    (r"what (?:is|would be|will be) the effect of (?P<x>.+) on (?P<y>.+)", True),
    (rf"what (?:effect )?{_WILL} (?P<x>.+?) (?:have on|do to) (?P<y>.+)", True),
    (rf"{_IF} (?P<x>.+?), (?:then )?(?:how {_WILL} (?P<y>.+?) (?:change|be affected))", True),
    (rf"{_IF} (?P<x>.+?), (?:then )?{_WILL} there be more or (?:less|fewer) (?P<y>.+)", True),
    (rf"{_WILL} there be more or (?:less|fewer) (?P<y>.+?),? {_IF} (?P<x>.+)", True),
    (rf"{_IF} (?P<x>.+?), (?:then )?{_WILL} (?:there be )?(?P<y>.+)", False),
    (rf"{_WILL} (?:there be )?(?P<y>.+?),? {_IF} (?P<x>.+)", False),
]


class Events(NamedTuple):
    perturbation: str
    effect: str
    effect_is_a_thing: bool


def cleaned(text: str) -> str:
    """Without the HTML entities and stray closing marks of WIQA's published files."""
    plain = " ".join(html.unescape(html.unescape(text)).split())
    return (plain.removesuffix(")") if plain.count(")") > plain.count("(") else plain).strip(" .?!,")


def find_events(question: str) -> Events | None:
    text = cleaned(question)
    for pattern, is_a_thing in _WORDINGS if len(text) <= LONGEST else ():
        if (match := re.fullmatch(pattern, text, re.IGNORECASE)) and cleaned(match["x"]) and cleaned(match["y"]):
            return Events(cleaned(match["x"]), cleaned(match["y"]), is_a_thing)
    return None
