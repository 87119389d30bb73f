"""Where the released import paths lead. Programs outside this project rely on them; the project uses the new ones."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

# By released module: the modules that hold its names.
MODULES = {
    "continent_bench.collect": ["continent_bench.scoring.collect"],
    "continent_bench.command": ["continent_bench.cli.command"],
    "continent_bench.compose": [
        "continent_bench.sources.released",
        "continent_bench.streams.checks",
        "continent_bench.running.config",
    ],
    "continent_bench.environments": ["continent_bench.running.environments"],
    "continent_bench.episodes": [
        "continent_bench.streams.stream",
        "continent_bench.streams.selection",
        "continent_bench.streams.contexts",
    ],
    "continent_bench.external": ["continent_bench.running.external"],
    "continent_bench.files": ["continent.storage.atomic"],
    "continent_bench.generate": ["continent_bench.streams.job"],
    "continent_bench.harness": [
        "continent_bench.streams.archive",
        "continent_bench.running.harness",
        "continent_bench.running.job",
    ],
    "continent_bench.isolation": ["continent_bench.running.isolation"],
    "continent_bench.metrics": ["continent_bench.scoring.metrics"],
    "continent_bench.own_data": ["continent_bench.sources.own_data"],
    "continent_bench.plan": ["continent_bench.running.fingerprints", "continent_bench.running.plan"],
    "continent_bench.registry": [
        "continent_bench.settings.paths",
        "continent_bench.settings.registry",
        "continent_bench.running.fingerprints",
    ],
    "continent_bench.reproduce": ["continent_bench.cli.reproduce"],
    "continent_bench.schema": ["continent_bench.settings.errors", "continent_bench.settings.schema"],
    "continent_bench.simulation": [
        "continent_bench.sources.mechanisms",
        "continent_bench.sources.noises",
        "continent_bench.sources.system",
        "continent_bench.sources.simulation",
        "continent_bench.sources.released",
    ],
}

# By released module that is now a package: the module that holds each of its names.
PACKAGES = {
    "continent_bench.scoring": {
        "Record": "continent_bench.scoring.rows",
        "main": "continent_bench.scoring.job",
        "score_run": "continent_bench.scoring.rows",
    },
    "continent_bench.sources": {
        "AUTHORS": "continent_bench.sources.origins.authors",
        "AUTHORS_NOISE": "continent_bench.sources.origins.authors",
        "CHAMBER_TRUTH": "continent_bench.sources.origins._tunnel",
        "CHAMBER_ZIP": "continent_bench.sources.origins._tunnel",
        "GENES": "continent_bench.sources.origins.reged",
        "OZONE": "continent_bench.sources.downloads",
        "REGED_FILES": "continent_bench.sources.downloads",
        "Run": "continent_bench.sources.source",
        "needed_files": "continent_bench.sources.known",
        "runs": "continent_bench.sources.known",
        "seed_range": "continent_bench.streams.batches",
        "stream": "continent_bench.streams.make",
    },
}


def released_names(package: str) -> Callable[[str], Any]:
    """A `__getattr__` for the package, which imports a released name only when it is asked for."""
    homes = PACKAGES[package]

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(homes[name]), name)

    return find
