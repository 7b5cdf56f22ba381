"""Creating and extending theory files."""
