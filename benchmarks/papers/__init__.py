"""The systems of the QuaRel and QUARTET papers, beside qrkit's. Each module has a `run(setup)` that gives its figures."""
