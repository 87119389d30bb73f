"""What the light entries leave unloaded, and where the released paths lead."""

import subprocess
import sys
from importlib import import_module

import pytest

from continent_bench import moved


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


@pytest.mark.parametrize("old", moved.MODULES)
def test_a_moved_module_offers_what_its_successors_define(old):
    for home in moved.MODULES[old]:
        for name, value in vars(import_module(home)).items():
            if getattr(value, "__module__", None) == home and not name.startswith("_"):
                assert getattr(import_module(old), name) is value


@pytest.mark.parametrize("package", moved.PACKAGES)
def test_a_module_that_became_a_package_keeps_its_names(package):
    for name, home in moved.PACKAGES[package].items():
        assert getattr(import_module(package), name) is getattr(import_module(home), name)
    assert not hasattr(import_module(package), "never_released")
