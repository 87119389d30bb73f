PYTHON ?= python3
# quick, paper or mini. The default is quick, or with ARGS="--from results/snapshot" the snapshot's.
PRESET ?= $(if $(findstring --from,$(ARGS)),,quick)
# Options and Hydra overrides for `continent reproduce`, such as ARGS="seeds=3 add_methods=[cdnod]"
ARGS ?=
BIN := .venv/bin

.PHONY: figures data redraw publish snapshot keep-runs test test-library test-workflow
.PHONY: test-cluster test-install test-extras test-lowest lint setup lock

figures: setup
	$(BIN)/continent reproduce $(if $(PRESET),--preset $(PRESET)) $(ARGS)

data: setup
	$(BIN)/python -m continent_bench.downloads

# Every figure and table from the committed snapshot, with no method run.
redraw: setup
	mkdir -p results/redrawn
	cp -R results/snapshot/. results/redrawn
	$(BIN)/python -m continent_bench.figures results/redrawn

# A new snapshot after a change to the default. Only the default runs, and the baselines keep to their stored runs.
# The paper's methods share code with the default, so their fingerprints change with it; the release tests hold them to
# their numbers. RUNS limits the default's runs per experiment and size. In ARGS, put settings before options.
RUNS ?= null
TRUSTED := continent,continent_eq3,globe,globe_pooled
STORED := $(TRUSTED),ges,ges_pooled,resit,resit_pooled,jci_pc,lingam,boss,gnies,linc,cdnod,cdnod_kernel,topic
STORED := $(STORED),sort_variance,sort_r2,empty
publish: setup
	$(BIN)/continent reproduce --preset paper --from results/snapshot --trust $(TRUSTED) 'stored_only=[$(STORED)]' \
		method.continent_plus.max_runs=$(RUNS) method.continent_pooled.max_runs=$(RUNS) $(ARGS)
	$(MAKE) snapshot

snapshot: setup
	$(BIN)/python -m continent_bench.snapshot results/paper results/snapshot docs/replication.md

# Add the runs of results/paper to the snapshot, and leave its figures as they are. For a grid that is run in parts.
keep-runs: setup
	$(BIN)/python -m continent_bench.snapshot --runs-only results/paper results/snapshot

test: setup
	$(BIN)/pytest

# The two halves of `test`, which can run side by side.
test-library: setup
	$(BIN)/pytest --ignore=tests/bench --ignore-glob='tests/release/test_workflow_*'

test-workflow: setup
	$(BIN)/pytest tests/bench tests/release/test_workflow_*

test-cluster: setup
	bash tests/cluster/run.sh $(BIN)

test-install: setup
	bash tests/install.sh $(BIN)

# The library's tests, with the oldest version of each dependency that pyproject.toml allows.
test-lowest: setup
	bash tests/lowest.sh $(BIN)

# The tests that install more: cdt with PyTorch, and TOPIC's environment.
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
