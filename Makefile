PYTHON ?= python3
DATA ?= ../shared/data
BIN := .venv/bin
# The version that the figures in docs/results.md were measured with.
TORCH ?= torch==2.13.0
EXTRAS := dev,neural,serve,ray

.PHONY: setup demo test lint weights system

setup: system .venv/installed

system:
	@sh scripts/install-system-packages.sh

.venv/installed: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet $(TORCH) --editable '.[$(EXTRAS)]'
	touch $@

demo: setup
	$(BIN)/qrkit solve "A toy car rolls farther on the kitchen floor than on the hall carpet. Which surface has more friction?"

test: setup
	@sh scripts/install-system-packages.sh tests
	swipl -q -g run_tests -t halt tests/rules.plt
	$(BIN)/python -m pytest -q

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy qrkit parsers

weights: setup
	sh scripts/train-weights.sh $(DATA)
