"""Check that an experiment's entry in the config describes streams that can be made."""

import re
from pathlib import Path

from continent_bench.settings.errors import require, require_among
from continent_bench.settings.schema import Experiment
from continent_bench.sources.known import SOURCES
from continent_bench.sources.mechanisms import NOISES
from continent_bench.sources.reged import REGED_FILES
from continent_bench.streams.contexts import CHANGES
from continent_bench.streams.selection import RELEASED_EPISODES_PER_SLICE, SELECTIONS

SIZES = {name: list(source.sizes) for name, source in SOURCES.items() if source.sizes}  # where they are fixed
GRID_AXES = ("sizes", "mechanisms", "noises")
LEAST = {
    "seeds": 1,
    "seeds_per_job": 1,
    "rows": 20,  # fewer are too few to fit a mechanism
    "held_out": 0,
    "softness": 0,
    "edges_per_node": 0.25,  # graphs are drawn until one has two non-roots, which sparser ones seldom have
}


def complete_and_check(key: str, design: Experiment, base: Path) -> None:
    """The source first fills in what follows from its data. The user's paths are relative to `base`."""
    require_among(f"{key}.source", [design.source], SOURCES)
    source = SOURCES[design.source]
    source.complete(key, design, base)
    _check_choices(key, design)
    _check_amounts(key, design)
    _check_episodes(key, design)
    source.check(key, design)


def _check_choices(key: str, design: Experiment) -> None:
    require_among(f"{key}.selection", [design.selection], SELECTIONS)
    require_among(f"{key}.change", [design.change], CHANGES)
    require_among(f"{key}.mechanisms", design.mechanisms, SOURCES[design.source].mechanisms)
    require_among(f"{key}.noises", design.noises, NOISES)
    require_among(f"{key}.reged_rows", [design.reged_rows], REGED_FILES)
    if design.source in SIZES:
        require_among(f"{key}.sizes", design.sizes, SIZES[design.source])
    require(re.fullmatch(r"\w+", design.figure, re.ASCII), f"{key}.figure", "a file stem", design.figure)


def _check_amounts(key: str, design: Experiment) -> None:
    for name in GRID_AXES:
        values = getattr(design, name)
        are_distinct = len(values) == len(set(values))
        require(values and are_distinct, f"{key}.{name}", "at least one value, and none twice", values)
    for name, least in LEAST.items():
        value = getattr(design, name)
        require(value >= least, f"{key}.{name}", f"at least {least}", value)
    least_size = SOURCES[design.source].least_size
    require(min(design.sizes) >= least_size, f"{key}.sizes", f"at least {least_size} variables", design.sizes)


def _check_episodes(key: str, design: Experiment) -> None:
    counts = design.episodes
    require(counts and min(counts) > 0, f"{key}.episodes", "a positive count per context", counts)
    if design.selection == "released":
        fill_slices = all(count % RELEASED_EPISODES_PER_SLICE == 0 for count in counts)
        require(fill_slices, f"{key}.episodes", "even counts, as slices are halved", counts)
