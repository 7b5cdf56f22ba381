"""The Lark grammars of logical forms and theory files."""
