"""The built-in front ends. They register in the `qrkit.parsers` entry-point group like any other."""
