"""`qrkit author-theory` at a terminal."""

import readline
from collections.abc import Iterable

from ..authoring.draft import Draft
from ..errors import QrkitError, nearest_names
from ..names import spoken
from ..pipeline import Pipeline, Query
from ..proofs import link_sentence
from ..statements import Link, Property, Relation
from .flags import split_words
from .output import say
from .solve import answer_lines

_WAYS: dict[str, Relation] = {"up": "q+", "down": "q-", "not sure": "q?"}


def ask(prompt: str, completions: Iterable[str] = ()) -> str:
    """Tab completes. The end of input counts as Ctrl-C."""
    known = sorted(completions)
    readline.set_completer_delims("")
    readline.set_completer(lambda text, n: [*(c for c in known if c.casefold().startswith(text.casefold())), None][n])
    readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")
    try:
        return input(f"{prompt} ").strip()
    except EOFError:
        raise KeyboardInterrupt from None


def choose(prompt: str, choices: Iterable[str], default: str | None = None) -> str:
    """Any unambiguous beginning of a choice will do."""
    choices = list(choices)
    while True:
        typed = ask(f"{prompt} [{'/'.join(choices)}]", choices).casefold() or default
        if typed and len(matching := [choice for choice in choices if choice.startswith(typed)]) == 1:
            return matching[0]
        say(f"Please type one of: {', '.join(choices)}.")


def confirm(prompt: str, default: str = "yes") -> bool:
    return choose(prompt, ["yes", "no"], default) == "yes"


class Dialogue:
    def __init__(self, draft: Draft, pipeline: Pipeline) -> None:
        self._draft, self._pipeline = draft, pipeline
        self._history: list[str] = []

    def run(self) -> None:
        actions = {
            "property": self._describe,
            "link": self._link,
            "try": self._try,
            "view": self._view,
            "undo": self._undo,
        }
        say(
            f"Editing {self._draft.path}. Name a property, link it to another, then try a question.",
            "To mend something, describe or link it again, or undo. Tab completes; nothing is written until you save.",
        )
        while (action := choose("\nWhat next?", [*actions, "save", "quit"])) != "quit" or not self._may_quit():
            before = self._draft.text
            try:
                if action == "save":
                    say(f"Saved {self._draft.path}." if self._draft.save() else "Nothing has changed.")
                    return
                if action in actions:
                    actions[action]()
            except QrkitError as error:
                say(f"error: {error}", *(["Your changes are still here:", self._draft.diff()] * (action == "save")))
            if action != "undo" and self._draft.text != before:
                self._history.append(before)

    def _may_quit(self) -> bool:
        return self._draft.text == self._draft.original or confirm("Throw your changes away?", "no")

    def _name(self, prompt: str) -> str:
        known = self._draft.theory.by_name
        name = ask(prompt, known)
        if name and name not in known:
            for near in nearest_names(name, known, cutoff=0.8)[:1]:
                if confirm(f"There is already a property called {near}. Did you mean that one?"):
                    return near
        return name

    def _describe(self) -> None:
        if not (name := self._name("Name of the property:")):
            return
        say("Separate phrases with commas. Enter skips.")
        prompts = [f"Other names for {spoken(name)}:", "Words for more of it:", "Words for less of it:"]
        names, higher, lower = (split_words([ask(prompt)]) for prompt in prompts)
        self._draft.add_property(Property(name=name, names=names, higher=higher, lower=lower))

    def _link(self) -> None:
        if not (cause := self._name("Cause:")) or not (effect := self._name("Effect:")):
            return
        way = choose(f"When {spoken(cause)} goes up, {spoken(effect)} goes ...?", _WAYS)
        link = Link(relation=_WAYS[way], cause=cause, effect=effect, note=ask("Why? (Enter skips)") or None)
        rivals = self._draft.rivals(link)
        self._draft.add_link(link, replace=bool(rivals) and confirm(f"The theory has {rivals[0].head()}. Replace it?"))
        say(link_sentence(link))

    def _try(self) -> None:
        if question := ask("Question:"):
            say(*answer_lines(self._pipeline.solve(Query(self._draft.theory, question))))

    def _view(self) -> None:
        say(self._draft.text or "The theory is empty.")

    def _undo(self) -> None:
        if self._history:
            self._draft.restore(self._history.pop())
            say("Undone.")
        else:
            say("There is nothing to undo.")
