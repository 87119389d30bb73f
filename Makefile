PYTHON ?= python3
# quick, paper, extended or mini. The default is quick, or with ARGS="--from results/snapshot" the snapshot's.
PRESET ?= $(if $(findstring --from,$(ARGS)),,quick)
# Options and Hydra overrides for `continent reproduce`, such as ARGS="seeds=3 add_methods=[cdnod]"
ARGS ?=
BIN := .venv/bin

.PHONY: figures develop data redraw publish snapshot keep-runs costs test
.PHONY: docs test-slow test-cluster test-install test-extras test-lowest lint setup lock

figures: setup
	$(BIN)/continent reproduce $(if $(PRESET),--preset $(PRESET)) $(ARGS)

# The default on the development data, beside the stored runs of its rivals.
develop: setup
	$(BIN)/continent reproduce --preset development --from results/snapshot $(ARGS)

data: setup
	$(BIN)/python -m continent_bench.downloads

# Every figure and table from the committed snapshot, with no method run.
redraw: setup
	mkdir -p results/redrawn
	cp -R results/snapshot/. results/redrawn
	$(BIN)/python -m continent_bench.figures results/redrawn

# Make the runs that the snapshot lacks or that a change has outdated, and replace it.
# RUNS limits the default's runs per experiment and size. In ARGS, put settings before options.
FEWER = $(if $(RUNS),method.continent_plus.max_runs=$(RUNS) method.continent_pooled.max_runs=$(RUNS))
publish: setup
	$(BIN)/continent reproduce --preset extended --from results/snapshot $(FEWER) $(ARGS)
	$(MAKE) snapshot PRESET=extended

snapshot keep-runs: PRESET = paper

snapshot: setup
	$(BIN)/python -m continent_bench.snapshot results/$(PRESET) results/snapshot docs/replication.md

# Add the finished runs of results/PRESET to the snapshot, also while a grid is running. Its figures stay as they are.
keep-runs: setup
	$(BIN)/python -m continent_bench.snapshot --runs-only results/$(PRESET) results/snapshot

# Renew the measured costs, from which runs are estimated and cluster jobs are sized.
costs: setup
	$(BIN)/python -m continent_bench.costs results/snapshot

# The manual as a site, in results/site.
docs: setup
	$(BIN)/mkdocs build

# The reports are tested in a browser. Where none can be had, those tests are skipped.
test: setup
	-command -v chromium || command -v chromium-browser || $(BIN)/playwright install --no-shell chromium
	$(BIN)/pytest --numprocesses=logical --maxprocesses=8 --dist=loadfile --no-loadscope-reorder

test-slow: setup
	$(BIN)/pytest --numprocesses=logical --maxprocesses=8 --dist=loadfile -m slow

test-cluster: setup
	bash tests/cluster/run.sh $(BIN)

test-install: setup
	bash tests/install.sh $(BIN)

# The library's tests, with the oldest version of each dependency that pyproject.toml allows.
test-lowest: setup
	bash tests/lowest.sh $(BIN)

# The tests that install more: cdt with PyTorch, the rivals' environments, and conda.
test-extras: setup
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraint requirements.lock -e '.[cdt]'
	$(BIN)/pytest -m extras

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

setup: .venv/ready

# Without bytecode, every job would spend seconds on its imports. The last step compiles and caches the kernels.
.venv/ready: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Continent needs Python 3.11 or later: set PYTHON")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.lock -e .
	$(BIN)/python -m compileall -q src
	$(BIN)/python -c 'from continent_bench.methods import continent, continent_plus'
	touch $@

lock:
	$(BIN)/uv pip compile --quiet pyproject.toml --extra bench --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate -o requirements.lock
