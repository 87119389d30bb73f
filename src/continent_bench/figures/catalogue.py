"""Which figures and tables there are, and which runs each one needs. It imports nothing heavy, as the workflow's plan
is made from it.

A target's files follow from the config alone. So a job that sees only its own runs, or none that finished, still
writes what the workflow expects.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import product
from typing import Any

from continent_bench.figures import captions

Config = dict[str, Any]
Pair = tuple[str, str]  # a study and a method

REPORT = "report"  # the job that gathers the targets' files; no target takes its name
PAPER = "_paper"  # ends the stem of a figure with just the paper's methods
PAPER_STEM = re.compile(r"(fig\d|appendix)_")
OZONE_STEM = "fig1_ozone"
BAR = "continent_pooled"  # our learner with the episodes ignored: what knowing them must improve on

# The released configs do not say which methods the paper has.
PAPER_METHODS = ("continent", "globe", "ges", "resit", "jci_pc", "lingam")
OVER_TIME_STUDIES = ("selection_bias", "interventions")
AUTHORS_STUDY = "authors_selection_bias"
COST_STUDIES = ("sparse_changes", "selection_bias")  # the first of these that has run
REPLICATION_TABLES = (
    *("paper_leads", "default_leads", "stream_leads", "column_leads", "sweep_leads", "real_data", "firm_edges"),
    *("losses", "published_table1", "published_continent", "published_baselines", "aggregates", "pooling"),
    *("eq3_as_printed", "sorting_checks", "same_runs", "coverage"),
)


class Kind(Enum):
    OZONE = auto()
    STUDY = auto()
    OVERVIEW = auto()
    SWEEP = auto()
    ERROR_OVER_TIME = auto()
    COUNT_OVER_TIME = auto()
    RECOVERY = auto()
    COST = auto()
    TABLES = auto()


@dataclass(frozen=True)
class Target:
    """What one job draws."""

    name: str
    kind: Kind
    caption: str
    needs: tuple[Pair, ...] = ()
    figures: tuple[str, ...] = ()  # stems: the main figure, then its companions
    tables: tuple[str, ...] = ()

    @property
    def files(self) -> list[str]:
        """Within the results folder."""
        figures = [f"figures/{stem}.{suffix}" for stem in self.figures for suffix in ("png", "pdf")]
        tables = [f"tables/{stem}.{suffix}" for stem in self.tables for suffix in ("csv", "md", "tex")]
        return figures + tables

    @property
    def variants(self) -> dict[str, str]:
        """By stem: its key in `captions.VARIANTS`."""
        return {stem: stem.removeprefix(self.figures[0]) for stem in self.figures}


def targets(config: Config, pairs: set[Pair]) -> list[Target]:
    """The targets for which some of these pairs have runs."""
    found = []
    for target in possible_targets(config):
        needs = tuple(pair for pair in target.needs if pair in pairs)
        if needs or target.kind is Kind.OZONE:
            found.append(replace(target, needs=needs))
    return found


def possible_targets(config: Config) -> list[Target]:
    """As if every method had run on every study."""
    fixed = [*_fixed_figures(config), *_tables(config)]
    names = {REPORT}
    found = []
    for target in [*fixed, *_study_figures(config)]:
        name = re.sub(r"\W", "_", target.name, flags=re.ASCII)
        while name in names:
            name += "_"
        names.add(name)
        found.append(replace(target, name=name))
    return found


def _study_figures(config: Config) -> Iterator[Target]:
    for stem, studies in _by_stem(config).items():
        swept = [study for study in studies if config["experiment"][study].get("sweep")]
        plain = [study for study in studies if study not in swept]
        if plain:
            kind = Kind.STUDY if len(plain) == 1 else Kind.OVERVIEW
            yield from _study_figure(config, stem, kind, plain)
        if swept:
            yield from _study_figure(config, f"{stem}_sweep" if plain else stem, Kind.SWEEP, swept)


def _study_figure(config: Config, stem: str, kind: Kind, studies: list[str]) -> Iterator[Target]:
    designs = [config["experiment"][study] for study in studies]
    titles = "; ".join(design["title"] for design in designs)
    text = {Kind.STUDY: captions.STUDY, Kind.OVERVIEW: captions.OVERVIEW, Kind.SWEEP: captions.SWEEP}[kind]
    if all(design["change"] == "networks" for design in designs):
        suffixes = [""]  # each episode's own model is scored, so no graphs are combined
    elif len(studies) > 1:
        suffixes = ["", "_majority"]  # `_best` serves the comparison with published numbers, which these lack
    else:
        suffixes = list(captions.VARIANTS)
    yield from _versions(config, stem, kind, f"{titles}. {text}", studies, _drawn_methods(config), suffixes)


def _fixed_figures(config: Config) -> Iterator[Target]:
    if config.get("ozone"):
        yield Target(OZONE_STEM, Kind.OZONE, captions.OZONE, figures=(OZONE_STEM,))
    drawn = _drawn_methods(config)
    finders = [method for method in drawn if config["method"][method]["contexts"]]
    # Experiments that share a stem have their overview, and are too many for a panel each.
    alone = [studies[0] for studies in _by_stem(config).values() if len(studies) == 1]
    simulated = [study for study in alone if config["experiment"][study]["source"] == "simulated"]
    timed = [study for study in COST_STUDIES if study in _studies(config)]
    figures = [
        ("fig4_shd_over_time", Kind.ERROR_OVER_TIME, captions.ERROR_OVER_TIME, OVER_TIME_STUDIES, finders),
        ("fig5_model_count", Kind.COUNT_OVER_TIME, captions.COUNT_OVER_TIME, OVER_TIME_STUDIES, finders),
        ("fig5_model_count_authors", Kind.COUNT_OVER_TIME, captions.AUTHORS_COUNT, [AUTHORS_STUDY], finders),
        ("context_recovery", Kind.RECOVERY, captions.RECOVERY, simulated, finders),
        ("time_against_accuracy", Kind.COST, captions.COST, timed[:1], drawn),
    ]
    for stem, kind, caption, studies, methods in figures:
        yield from _versions(config, stem, kind, caption, studies, methods, [""])


def _versions(
    config: Config, stem: str, kind: Kind, caption: str, studies: Iterable[str], methods: list[str], suffixes: list[str]
) -> Iterator[Target]:
    """The figure with all methods and, if it is one of the paper's, with just the paper's."""
    versions = [(stem, caption, methods)]
    if PAPER_STEM.match(stem):
        in_paper = [method for method in methods if config["method"][method].get("in_paper", method in PAPER_METHODS)]
        versions.append((stem + PAPER, f"{caption} {captions.PAPER_ONLY}", in_paper))
    for name, text, shown in versions:
        stems = tuple(name + suffix for suffix in suffixes)
        yield Target(name, kind, text, tuple(product(studies, shown)), figures=stems)


def _tables(config: Config) -> Iterator[Target]:
    studies = _studies(config)
    held_out = [study for study in studies if config["experiment"][study]["held_out"]]
    finders = [method for method in _drawn_methods(config) if config["method"][method]["contexts"]]
    needs = tuple(product(held_out, finders))
    yield Target("table1_held_out", Kind.TABLES, captions.HELD_OUT, needs, tables=("table1_held_out",))

    stems = ["summary"]
    if config.get("metrics"):
        stems.append("metrics")
    if BAR in config["method"]:
        stems.append("against_pooled")
    everything = tuple(product(studies, config["method"]))
    yield Target("tables", Kind.TABLES, captions.TABLES, everything, tables=(*stems, *REPLICATION_TABLES))


def _studies(config: Config) -> list[str]:
    return [study for study in config["experiment"] if study in config["studies"]]


def _by_stem(config: Config) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for study in _studies(config):
        groups.setdefault(config["experiment"][study]["figure"], []).append(study)
    return groups


def _drawn_methods(config: Config) -> list[str]:
    return [name for name, method in config["method"].items() if method["figures"]]
