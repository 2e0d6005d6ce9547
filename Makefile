PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo test lint

demo: .venv/.base
	$(BIN)/harmonize explain "A tall man in a navy jacket over a white t-shirt, with dark pants and no hat."
	@echo
	test -d out/sample/market || $(BIN)/python examples/make_sample.py out/sample
	$(BIN)/harmonize run examples/job.yaml --overwrite
	$(BIN)/harmonize suspects out/demo

test: lint
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile

lint: .venv/.all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/.all: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[retrieval,onnx,ray,spacy,dev]"
	touch $@ .venv/.base
