PYTHON ?= python3
PRESET ?= quick
# Hydra overrides, such as ARGS="seeds=3 methods.resit=null"
ARGS ?=
BIN := .venv/bin

.PHONY: figures data test lint setup lock

figures: setup
	$(BIN)/continent reproduce --preset $(PRESET) $(ARGS)

data: setup
	$(BIN)/python -m continent_bench.downloads

test: setup
	$(BIN)/pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

setup: .venv/ready

# Without bytecode, every job would spend seconds on its imports.
.venv/ready: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Continent needs Python 3.11 or later: set PYTHON")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.lock -e .
	$(BIN)/python -c 'import continent_bench.methods.continent' # compiles and caches the kernels
	touch $@

lock:
	$(BIN)/uv pip compile --quiet pyproject.toml --extra bench --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate -o requirements.lock
