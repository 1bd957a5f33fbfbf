PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
KITS := $(patsubst classroom/courses/%/kit,%,$(wildcard classroom/courses/*/kit))

# Without bytecode, each process that a test starts would parse MLflow anew.
unexport PYTHONDONTWRITEBYTECODE

# uv takes a fifth of pip's time, but does not read pip's settings, so pip is the fallback.
install = $(BIN)/python -m uv pip install --quiet --editable $(1) \
    || $(BIN)/python -m pip install --quiet --editable $(1)

pytest = $(BIN)/pytest --numprocesses 2 --dist worksteal

.PHONY: run test thorough quick browser lint kernels bench

run: $(VENV)/installed
	$(BIN)/plytune pipeline konane --out hand-in

test: $(VENV)/installed-dev
	$(MAKE) --no-print-directory --jobs 2 lint kernels
	$(pytest) -m "not thorough and not browser"

thorough: $(VENV)/installed-dev kernels
	$(pytest) -m "not browser"

quick: $(VENV)/installed-dev
	$(pytest) -m "not slow and not thorough and not browser"

browser: $(VENV)/installed-dev
	$(BIN)/pytest -m browser

lint: $(VENV)/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy
# A kit's modules import each other by bare name, so each kit is checked as a root of its own.
	for kit in $(KITS); do \
	    MYPYPATH=classroom/courses/$$kit/kit $(BIN)/mypy --strict --config-file= --explicit-package-bases \
	        --cache-dir .mypy_cache/$$kit classroom/courses/$$kit/kit || exit 1; \
	done

kernels: $(VENV)/installed-dev
	$(BIN)/python tests/helpers/compile_kernels.py

bench: $(VENV)/installed-dev
	$(BIN)/plytune bench

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)
	-$(BIN)/python -m pip install --quiet "uv<1"

$(VENV)/installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(call install,.)
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(VENV)/pyvenv.cfg
	$(call install,".[dev]")
	touch $@
