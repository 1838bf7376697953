PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PYTEST_FLAGS ?=

.PHONY: demo test lint docs

# The examples have mistakes on purpose.
demo: $(VENV)/.has-mirls
	$(BIN)/mirls check --exit-zero examples

test: $(VENV)/.has-tools
	$(BIN)/pytest -n auto $(PYTEST_FLAGS)

lint: $(VENV)/.has-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: $(VENV)/.has-mirls
	$(BIN)/mirls explain --all > docs/rules.md
	$(BIN)/python docs/targets.py > docs/targets.md.new
	mv docs/targets.md.new docs/targets.md

$(VENV)/.has-mirls: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.has-tools: $(VENV)/.has-mirls
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
