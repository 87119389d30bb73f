#!/usr/bin/env bash
# Install the library with each dependency at its declared lower bound, and run the library's tests there.
set -euo pipefail
bin=$(cd "$1" && pwd)
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$checkout"

"$bin/python" - > "$work/bounds.txt" <<'PY'
import tomllib
with open("pyproject.toml", "rb") as file:
    for requirement in tomllib.load(file)["project"]["dependencies"]:
        print(requirement.replace(">=", "=="))
PY
"$bin/uv" venv --quiet --python "$bin/python" "$work/env"
"$bin/uv" pip install --quiet --python "$work/env/bin/python" --compile-bytecode --requirement "$work/bounds.txt" \
    . pytest gadjid playwright polars scikit-learn statsmodels
"$work/env/bin/pytest" -p no:cacheprovider tests/library tests/release --ignore-glob '*/test_workflow*' "${@:2}"
