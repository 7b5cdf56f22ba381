"""Answer qualitative questions in English from a small theory, with a proof."""

from .errors import QrkitError
from .reading import Parser, Reading
from .reasoner import Reasoner
from .results import Answer, Explanation, LongRun, WhatIf
from .theory import Theory

__all__ = ["Answer", "Explanation", "LongRun", "Parser", "QrkitError", "Reading", "Reasoner", "Theory", "WhatIf"]
