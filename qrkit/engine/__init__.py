"""The Prolog rule base, and the private process that runs it."""
