"""Check that an experiment's entry in the config describes streams that can be made."""

import re
from pathlib import Path

from continent_bench.settings import plugins
from continent_bench.settings.errors import require, require_among
from continent_bench.settings.schema import EPISODIC, Experiment
from continent_bench.sources.downloads import REGED_FILES
from continent_bench.sources.forms import FORMS
from continent_bench.sources.graphs import GRAPHS
from continent_bench.sources.incidents import IncidentSource
from continent_bench.sources.known import source_of
from continent_bench.sources.noises import NOISES
from continent_bench.sources.series import SeriesSource
from continent_bench.sources.source import Source
from continent_bench.streams.contexts import CHANGES
from continent_bench.streams.departures import ROOTS, SHIFTS
from continent_bench.streams.fresh import is_drawn_afresh
from continent_bench.streams.selection import RELEASED_EPISODES_PER_SLICE, SELECTIONS
from continent_bench.streams.windows import WINDOWS

GRID_AXES = ("sizes", "mechanisms", "noises")
LEAST = {
    "seeds": 1,
    "seeds_per_job": 1,
    "rows": 5,  # too few for any method, which is where a sweep should end
    "held_out": 0,
    "softness": 0,
    "edges_per_node": 0.25,  # graphs are drawn until one has two non-roots, which sparser ones seldom have
    "summed": 1,
    "hidden": 0,
}
MOST_OF_SHARES = {  # none may be below 0
    "selection_strength": 0.999,  # a thousand rows are then drawn for each that is kept
    "autocorrelation": 0.999,  # at 1 the noise would be constant
    "column_share": 1,
    "products": 1,
    "gaps": 0.99,  # at 1 nothing would be left
    "outliers": 1,
}
OTHER_KINDS = {SeriesSource: "a time series", IncidentSource: "an incident"}  # than a stream of episodes
SIMULATED_ONLY = ("graph", "shifts", "roots", "autocorrelation", "noise_size", "columns", "products", "hidden")


def complete_and_check(key: str, design: Experiment, base: Path) -> None:
    """The source first fills in what follows from its data. The user's paths are relative to `base`."""
    source = _checked_source(key, design)
    source.complete(key, design, base)
    _check_choices(key, design, source)
    _check_amounts(key, design, source)
    _check_episodes(key, design)
    _check_combinations(key, design, source)
    _check_mechanism_files(design, source)
    source.check(key, design)


def _checked_source(key: str, design: Experiment) -> Source:
    files = plugins.files("sources", design.plugin_folder)
    require_among(f"{key}.source", [design.source], files)
    declared = getattr(plugins.load("sources", design.source, design.plugin_folder), "SOURCE", None)
    require(isinstance(declared, Source), str(files[design.source]), "SOURCE to be an instance of Source", declared)
    return source_of(design)


def _check_mechanism_files(design: Experiment, source: Source) -> None:
    files = plugins.files("mechanisms", design.plugin_folder)
    for name in source.used_mechanisms(design):
        declared = getattr(plugins.load("mechanisms", name, design.plugin_folder), "draw", None)
        require(callable(declared), str(files[name]), "a function draw(rng)", declared)


def _check_choices(key: str, design: Experiment, source: Source) -> None:
    mechanisms = source.mechanisms or plugins.files("mechanisms", design.plugin_folder)
    require_among(f"{key}.selection", [design.selection], [*SELECTIONS, *WINDOWS])
    require_among(f"{key}.change", [design.change], CHANGES)
    require_among(f"{key}.mechanisms", design.mechanisms, mechanisms)
    require_among(f"{key}.graph", [design.graph], GRAPHS)
    require_among(f"{key}.noises", design.noises, NOISES)
    require_among(f"{key}.reged_rows", [design.reged_rows], REGED_FILES)
    require_among(f"{key}.shifts", design.shifts, SHIFTS)
    require_among(f"{key}.roots", [design.roots], ROOTS)
    require_among(f"{key}.columns", design.columns, FORMS)
    if source.sizes:
        require_among(f"{key}.sizes", design.sizes, source.sizes)
    require(re.fullmatch(r"\w+", design.figure, re.ASCII), f"{key}.figure", "a file stem", design.figure)


def _check_amounts(key: str, design: Experiment, source: Source) -> None:
    for name in GRID_AXES:
        values = getattr(design, name)
        are_distinct = len(values) == len(set(values))
        require(values and are_distinct, f"{key}.{name}", "at least one value, and none twice", values)
    for name, least in LEAST.items():
        value = getattr(design, name)
        require(value >= least, f"{key}.{name}", f"at least {least}", value)
    for name, most in MOST_OF_SHARES.items():
        value = getattr(design, name)
        require(0 <= value <= most, f"{key}.{name}", f"a number from 0 to {most}", value)
    smallest = min(design.sizes)
    require(smallest >= source.least_size, f"{key}.sizes", f"at least {source.least_size} variables", design.sizes)
    require(design.summed <= smallest, f"{key}.summed", f"at most {smallest} variables", design.summed)
    require(design.noise_size > 0, f"{key}.noise_size", "a positive number", design.noise_size)
    require(design.shifted and min(design.shifted) >= 0, f"{key}.shifted", "counts of variables", design.shifted)


def _check_episodes(key: str, design: Experiment) -> None:
    counts = design.episodes
    require(counts and min(counts) > 0, f"{key}.episodes", "a positive count per context", counts)
    if design.selection == "released":
        fill_slices = all(count % RELEASED_EPISODES_PER_SLICE == 0 for count in counts)
        require(fill_slices, f"{key}.episodes", "even counts, as slices are halved", counts)


def _check_combinations(key: str, design: Experiment, source: Source) -> None:
    """A key that could not take effect is refused."""
    kind = next((name for own, name in OTHER_KINDS.items() if isinstance(source, own)), "")
    expected = f"{EPISODIC}, as it is no time series and no incident"
    require(kind or design.task == EPISODIC, f"{key}.task", expected, design.task)
    require(source.sets_aside or not design.set_aside, f"{key}.set_aside", "false, as none of it is", True)
    if not source.simulates:
        reason = f"as the source {design.source} is {kind or 'not simulated'}"
        plain = Experiment()
        for name in SIMULATED_ONLY:
            value, default = getattr(design, name), getattr(plain, name)
            require(value == default, f"{key}.{name}", f"{default!r}, {reason}", value)
        require(design.selection not in WINDOWS, f"{key}.selection", f"no window, {reason}", design.selection)
    if is_drawn_afresh(design):
        reason = "as shifts, moving roots, windows and autocorrelation draw each episode on its own"
        require(design.change == "none", f"{key}.change", f"none, {reason}", design.change)
        is_uncut = design.selection in ("none", *WINDOWS)
        require(is_uncut, f"{key}.selection", f"none or a window, {reason}", design.selection)
    if design.columns:
        require(design.change == "none", f"{key}.change", "none with `columns`; use `shifts`", design.change)
