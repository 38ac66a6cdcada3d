PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow test-js lint bench

run: .venv/installed
	$(BIN)/adlab $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist worksteal -m "not slow"

test-slow: .venv/installed-dev
	$(BIN)/pytest -n auto --dist worksteal -m slow

test-js: .venv/installed-dev tests/js/node_modules
	PATH="$(abspath $(BIN)):$$PATH" npm --prefix tests/js test

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ONLY)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -e ".[dev]"
	touch $@

tests/js/node_modules: tests/js/package-lock.json
	npm --prefix tests/js ci --no-audit --no-fund
	touch $@
