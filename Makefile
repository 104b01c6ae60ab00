PYTHON ?= python3
BIN := .venv/bin
CAN_CONFINE := $(BIN)/python -c 'from grader.execution.sandbox import *; prove_confinement()' 2>/dev/null

.PHONY: demo test lint bench clean

# The examples are our own code, so they may run unconfined on a system that cannot confine them.
demo: .venv/.core
	$(BIN)/grader grade headline examples/submissions --out build/demo $$($(CAN_CONFINE) || echo --unconfined)
	@echo "Open build/demo/staff.html, or any page in build/demo/reports/."

test: .venv/.dev
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev
	$(BIN)/python -m benchmarks.peers
	$(BIN)/python -m benchmarks.notebooks
	$(BIN)/python -m benchmarks.toolkit

clean:
	rm -rf .venv build dist

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q grader
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q grader
	touch $@ .venv/.core
