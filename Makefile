PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PYTEST_FLAGS ?=
NPM = npm --silent --prefix vscode-extension
NODE_MODULES = vscode-extension/node_modules/.package-lock.json

.PHONY: demo test test-python test-extension lint lint-extension docs grammar vsix

# The examples have mistakes on purpose.
demo: $(VENV)/.has-mirls
	$(BIN)/mirls check --exit-zero examples

test: test-python test-extension

test-python: $(VENV)/.has-tools
	$(BIN)/pytest -n auto $(PYTEST_FLAGS)

ifeq ($(shell command -v npm)$(MIRLS_NO_SKIPS),)
test-extension lint-extension:
	@echo "$@ is skipped: it needs Node 20 and npm"
else
test-extension: vsix
	$(NPM) test

lint-extension: $(NODE_MODULES)
	$(NPM) run lint
endif

lint: $(VENV)/.has-tools lint-extension
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

docs: $(VENV)/.has-mirls
	$(BIN)/mirls explain --all > docs/rules.md
	$(BIN)/python -c 'from mirls.rules import known_rules; print(*known_rules(), sep="\n")' > mirls/rule_names.txt
	$(BIN)/python docs/targets.py > docs/targets.md.new
	mv docs/targets.md.new docs/targets.md

grammar: $(VENV)/.has-mirls
	$(BIN)/python -m mirls_grammar.body.compiling

vsix: $(VENV)/.has-mirls $(NODE_MODULES)
	PYTHON="$(abspath $(BIN))/python" $(NPM) run build
	@mkdir -p dist
	$(NPM) run package

$(NODE_MODULES): vscode-extension/package-lock.json
	$(NPM) ci --ignore-scripts --no-audit --no-fund --loglevel=error

$(VENV)/.has-mirls: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.has-tools: $(VENV)/.has-mirls
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
