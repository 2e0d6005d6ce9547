PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
OLDEST_TESTS := tests/running tests/jobs/test_subsets.py tests/sources/test_coded_sources.py

.PHONY: demo test pytest lint test-oldest

demo: .venv/.base
	$(BIN)/harmonize explain "A tall man in a navy jacket over a white t-shirt, with dark pants and no hat."
	@echo
	test -d out/sample/market || $(BIN)/python examples/make_sample.py out/sample
	$(BIN)/harmonize run examples/job.yaml --overwrite
	$(BIN)/harmonize suspects out/demo

# Side by side, since mypy uses only one core.
test: .venv/.all
	$(MAKE) --jobs 2 lint pytest

pytest: .venv/.all
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile --no-loadscope-reorder

# The base install, with each library at its lower bound.
test-oldest:
	$(PYTHON) -m venv .venv/oldest
	sed -n '/^dependencies/,/^]/s/^ *"\([^,"]*\)>=\([^,"]*\).*/\1==\2/p' pyproject.toml > .venv/oldest/pins.txt
	.venv/oldest/bin/python -m pip install --quiet --disable-pip-version-check --no-compile --constraint .venv/oldest/pins.txt . hypothesis playwright pytest pytest-xdist
	.venv/oldest/bin/pytest --numprocesses logical --maxprocesses 4 --dist loadfile $(OLDEST_TESTS)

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
