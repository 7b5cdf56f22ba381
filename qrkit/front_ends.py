"""The front ends that one pipeline uses: chosen by what they can do, and loaded on first need."""

import json
import os
from pathlib import Path
from typing import Any

from . import files, registry
from .errors import QrkitError
from .locks import ForkSafeLock
from .reading import Parser


class FrontEnds:
    def __init__(self, parser: str | Parser | None, model: Path | None, device: str) -> None:
        if isinstance(parser, str) and parser not in registry.names() and os.path.isdir(parser):
            model, parser = Path(parser), None
        if model is not None:
            trained = _parser_of(model)
            if parser not in (None, trained):
                raise QrkitError(f"{model} holds a model for {trained}, not for {parser}")
            parser = trained
        if isinstance(parser, str):
            registry.parser_class(parser)  # a mistyped name is reported now, though nothing is built yet
        self._choice, self._model, self._device = parser, model, device
        self._loaded: dict[str, registry.Loaded] = {}
        self._lock = ForkSafeLock()

    def get(self, ability: str) -> registry.Loaded:
        """The chosen front end if it has the method `ability`, or else the best installed one that has."""
        with self._lock:
            if ability not in self._loaded:
                self._loaded[ability] = self._load(ability)
            return self._loaded[ability]

    def call(self, ability: str, *arguments: object) -> Any:
        """One call at a time, so that a front end need not be thread-safe."""
        with self._lock:
            return getattr(self.get(ability).parser, ability)(*arguments)

    def _load(self, ability: str) -> registry.Loaded:
        choice = self._choice
        if isinstance(choice, str) and hasattr(registry.parser_class(choice), ability):
            return registry.build(choice, model=self._model, device=self._device)
        if hasattr(choice, ability):
            return registry.Loaded(type(choice).__name__, choice)
        if choice is not None and self._model is None and ability == "read":
            raise QrkitError(f"{choice!r} does not read questions; `qrkit parsers` lists the front ends")
        return registry.best(ability, device=self._device)


def _parser_of(model: Path) -> str:
    try:
        return str(json.loads(files.read_text(model / "model.json"))["parser"])
    except (ValueError, KeyError, TypeError):
        raise QrkitError(f"the model folder {model} is damaged: model.json is not a model's record") from None
