"""The rule parser: a CCG chart over a general lexicon and the theory's own words."""

from .parser import CcgParser

__all__ = ["CcgParser"]
