"""Warning of what a format cannot hold."""

import logging

from ..theory import Theory

log = logging.getLogger("qrkit")

WORDS, ORDERS, EXPECTS = "word list(s)", "higher-than line(s)", "expect line(s)"
NOTES, WEIGHTS, UNLINKED = "note(s)", "weight(s)", "unlinked property name(s)"
CONTEXTS = "context(s), so their links now hold everywhere"
INFLUENCES = "i+ or i- link(s), written as plain signs"
UNSIGNED = "q? link(s), left out"


def warn_of_losses(theory: Theory, target: str, *lost: str) -> None:
    """No other format holds word lists, value orders or expectations; `lost` names what else this one lacks."""
    linked = {name for link in theory.links for name in (link.cause, link.effect)}
    counts = {
        WORDS: sum(entry.has_words() for entry in theory.properties),
        ORDERS: len(theory.orders),
        EXPECTS: len(theory.expectations),
        NOTES: sum(link.note is not None for link in theory.links),
        WEIGHTS: sum(link.weight is not None for link in theory.links),
        UNLINKED: len(theory.properties) - len(linked),
        CONTEXTS: len(theory.contexts),
        INFLUENCES: sum(link.relation[0] == "i" for link in theory.links),
        UNSIGNED: sum(link.sign == "?" for link in theory.links),
    }
    if found := [f"{counts[what]} {what}" for what in (WORDS, ORDERS, EXPECTS, *lost) if counts[what]]:
        log.warning("%s cannot hold: %s", target, "; ".join(found))
