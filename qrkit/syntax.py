"""Running a Lark grammar, and reporting its errors as a compiler would."""

import json
from importlib import resources
from typing import Any

import regex
from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from .errors import QrkitError, nearest_names

_TERMINALS = {
    "NAME": ["a name"],
    "STRING": ["a quoted text"],
    "NUMBER": ["a number"],
    "UNIT": ["a unit"],
    "_ARROW": ["'->'"],
    "$END": ["the end"],
    "<END-OF-FILE>": ["the end"],
    "RELATION": ["'q+'", "'q-'", "'q?'", "'i+'", "'i-'"],
    "WORD_KIND": ["'names'", "'higher'", "'lower'"],
}
_WORD = regex.compile(r"[\w+?-]+")


class Misplaced(Exception):
    """A token that the grammar accepts but that makes no sense; `parse` adds its place."""

    def __init__(self, message: str, token: Token) -> None:
        super().__init__(message)
        self.offset = token.start_pos or 0


def load_grammar(name: str, builder: Transformer[Token, Any] | None = None) -> Lark:
    path = resources.files("qrkit.grammars") / f"{name}.lark"
    return Lark.open(str(path), parser="lalr", transformer=builder)


def parse(grammar: Lark, text: str, file: str) -> Any:
    try:
        return grammar.parse(text)
    except Misplaced as error:
        raise error_at(str(error), text, error.offset, file) from None
    except (UnexpectedCharacters, UnexpectedToken) as error:
        ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        offset = len(text.rstrip()) if ended else error.pos_in_stream or 0
        stopped: Any = error.interactive_parser
        raise _unexpected(grammar, stopped.accepts(), text, offset, file) from None


def _unexpected(grammar: Lark, terminals: set[str], text: str, offset: int, file: str) -> QrkitError:
    wanted = sorted(
        {
            word
            for name in terminals
            for word in _TERMINALS.get(name) or [f"'{grammar.get_terminal(name).pattern.value}'"]
        }
    )
    word = _WORD.match(text, offset)
    found = word[0][:40] if word else text[offset : offset + 1]
    choices = wanted[0] if len(wanted) == 1 else f"{', '.join(wanted[:-1])} or {wanted[-1]}"
    message = f"expected {choices}, but " + (f"found {found!r}" if found else "the text ends here")
    if found in {"“", "”", "‘", "’", "'"}:
        message += '; use straight double quotes (")'
    elif found == '"' and "STRING" in terminals:
        message = "this quotation mark is not closed on its line"
    elif found == "context" and "RBRACE" in terminals:
        message = "contexts do not nest; close the block above with '}'"
    elif near := nearest_names(found, (choice.strip("'") for choice in wanted if choice.startswith("'"))):
        message += f"; did you mean {near[0]!r}?"
    elif word and {"COMMA", "RPAR"} & terminals and regex.search(r"\w +$", text[max(0, offset - 9) : offset]):
        message += "; a name of several words needs double quotes"
    return error_at(message, text, offset, file)


def error_at(message: str, text: str, offset: int, file: str) -> QrkitError:
    """An error with the file, line and column, the line itself and a caret."""
    start = text.rfind("\n", 0, offset) + 1
    shown_from = max(start, offset - 80)
    shown = text[shown_from : offset + 60].partition("\n")[0]
    shown = "".join(character if character.isprintable() else " " for character in shown)
    place = f"{file}:{text.count(chr(10), 0, offset) + 1}:{offset - start + 1}"
    return QrkitError(f"{place}: {message}\n    {shown}\n    {' ' * (offset - shown_from)}^")


def unquote(token: Token) -> str:
    if token.type != "STRING":
        return str(token)
    try:
        text: str = json.loads(token, strict=False)
        text.encode()
    except ValueError:
        raise Misplaced(r"bad escape in a quoted text; write a backslash as \\", token) from None
    return text
