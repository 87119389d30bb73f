#!/usr/bin/env bash
# Build the wheel, and use it outside the checkout: plain for `fit`, and with [bench] for `reproduce`.
set -euo pipefail
bin=$(cd "$1" && pwd)
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Clusters such as RHEL 8 have glibc 2.28, and often no compiler.
"$bin/uv" pip compile --quiet --python "$bin/python" --python-platform x86_64-manylinux_2_28 --only-binary :all: \
    "$checkout/pyproject.toml" > /dev/null

"$bin/uv" build --quiet --wheel --out-dir . "$checkout"
"$bin/uv" venv --quiet --python "$bin/python" env
wheel=$(echo "$PWD"/*.whl)
install() { "$bin/uv" pip install --quiet --python env/bin/python --constraint "$checkout/requirements.lock" "$1"; }

install "$wheel"
env/bin/python - <<'PY'
from importlib.util import find_spec
import numpy as np
assert not any(map(find_spec, ("snakemake", "hydra", "lingam", "causallearn")))
x, noise = np.random.default_rng(0).uniform(-1, 1, (2, 500))
np.savetxt("a.csv", np.c_[x, 4 * x**2 + noise], delimiter=",", header="x,y", comments="")
PY
env/bin/continent fit a.csv --out model | grep 'x -> y'
test -s model/report.html
(env/bin/continent reproduce 2>&1 || true) | grep 'extra \[bench\]'

install "$wheel[bench]"
env/bin/continent reproduce --preset mini --out grid 'experiments=[selection_bias]' 'methods=[continent_plus,ges,example]' \
    2>&1 | tee log | grep '6 runs, 0 failed' || { cat log; exit 1; }
