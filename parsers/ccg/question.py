"""What sort of question a text is, and where its parts lie among its tokens."""

from typing import NamedTuple

from qrkit.reading import Kind, Span

from ..layout import find_options
from .lexicon import WORDS
from .tokens import Token, tokenize

_ENDS = {".", "?", "!"}


class Question(NamedTuple):
    text: str
    kind: Kind
    stem: list[Token]
    options: list[list[Token]]
    option_spans: tuple[Span, ...]
    lettered: bool
    asked: range
    """The tokens of the stem that ask."""
    slot: int
    """Where an option belongs in the stem: at a blank, or else after what asks."""
    question_word: int | None


def analyse(text: str) -> Question | None:
    layout = find_options(text)
    stem = tokenize(text, 0, layout.stem_end)
    options = [tokenize(text, *span) for span in layout.options]
    ends = [n + 1 for n, token in enumerate(stem) if token.word in _ENDS]
    sentences = [range(a, b) for a, b in zip([0, *ends], [*ends, len(stem)], strict=True) if b - a > (b in ends)]
    if not sentences:
        return None
    blank = next((n for n, token in enumerate(stem) if token.word.startswith("_")), None)
    marked = [s for s in sentences if blank in s or (blank is None and stem[s[-1]].word == "?")]
    asked = marked[-1] if marked and (blank is not None or not options or stem[-1].word in _ENDS) else sentences[-1]
    slot = asked.stop - (stem[asked[-1]].word in _ENDS) if blank is None else blank
    words = [token.word for token in stem]
    openings = [n for n in asked if n == asked.start or words[n - 1] in {",", ";", "so", "then", "and", "but"}]
    asking = [n for n in asked if words[n] in WORDS["question"] and words[n + 1 : n + 2] != ["means"]]
    asking = asking if stem[asked[-1]].word == "?" else [n for n in asking if n == asked.start or not options]
    question_word = asking[-1] if asking and blank is None else None
    kind: Kind
    if options:
        kind = "choice"
    elif any(f" {opening} " in f" {' '.join(words[asked.start : asked.stop])} " for opening in WORDS["how"]):
        kind = "how"
    elif question_word is not None:
        kind = "which"
    elif any(words[n] in WORDS["auxiliary"] for n in openings):
        kind = "how" if "or" in words[max(asked.start, asked.stop - 6) : asked.stop] else "yesno"
    else:
        return None
    return Question(text, kind, stem, options, layout.options, layout.lettered, asked, slot, question_word)
