"""What the light entries leave unloaded."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("continent_bench.cli.command", {"numpy", "pandas", "hydra", "snakemake"}),
        ("continent_bench.running.job", {"pandas", "scipy", "numba", "hydra"}),
        ("continent_bench.scoring.job", {"pandas", "scipy", "numba", "hydra"}),
        ("continent_bench.streams.job", {"scipy", "numba", "hydra"}),
    ],
)
def test_an_entry_loads_only_what_it_needs(module, unwanted):
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {module}; print(*sys.modules)"], text=True)
    assert not unwanted.intersection(loaded.split())
