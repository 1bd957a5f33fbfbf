PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
KITS := konane othello checkers

.PHONY: run test lint bench

run: $(VENV)/installed
	$(BIN)/plytune pipeline konane --out hand-in

test: lint
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lint: $(VENV)/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy
# A kit's modules import each other by bare name, so each kit is checked as a root of its own.
	for kit in $(KITS); do \
	    MYPYPATH=classroom/kits/$$kit $(BIN)/mypy --strict --config-file= --explicit-package-bases \
	        --cache-dir .mypy_cache/$$kit classroom/kits/$$kit || exit 1; \
	done

bench: $(VENV)/installed-dev
	$(BIN)/plytune bench

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
