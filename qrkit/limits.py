"""The stated limits on input. Past one, qrkit refuses at once."""

from .errors import QrkitError

QUESTION_CHARACTERS = 10_000
PASSAGE_CHARACTERS = 50_000
LINKS = 1_000_000
INCLUDE_DEPTH = 32
WORLDS = 26
LONG_RUN_PROPERTIES = 100
DRAWN_PARTS = 3000
UNPACKED_BYTES = 100_000_000
FILE_BYTES = 200_000_000


def check_length(text: object, what: str = "question", limit: int = QUESTION_CHARACTERS) -> None:
    if not isinstance(text, str):
        raise QrkitError(f"the {what} must be text, not {type(text).__name__}")
    if len(text) > limit:
        raise QrkitError(f"the {what} has {len(text):,} characters; the limit is {limit:,}")
    check_encoding(text, what)


def check_encoding(text: str, what: str) -> None:
    """Bytes that were not UTF-8 reach Python as lone surrogates, which no output can hold."""
    if text.encode(errors="replace").decode() != text:
        raise QrkitError(f"the {what} has bytes that are not UTF-8 text")


def check_link_count(count: int, where: str) -> None:
    if count > LINKS:
        raise QrkitError(f"{where} has more than {LINKS:,} links, which is the limit")
