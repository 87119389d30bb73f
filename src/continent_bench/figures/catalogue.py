"""Which figures and tables there are, and which runs each one needs. It imports nothing heavy, as the workflow's plan
is made from it.

A target's files follow from the config alone. So a job that sees only its own runs, or none that finished, still
writes what the workflow expects.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import product
from typing import Any

from continent_bench.figures import captions
from continent_bench.figures.data import data_of
from continent_bench.figures.listing import TOLD, table_stems
from continent_bench.settings.schema import SERIES_TASKS, SUSPECTS

Config = dict[str, Any]
Pair = tuple[str, str]  # a study and a method

REPORT = "report"  # the job that gathers the targets' files; no target takes its name
PAPER_STEM = re.compile(r"(fig\d|appendix)_")
OZONE_STEM = "fig1_ozone"

# Folders in figures/, which so keeps one file for each figure.
VARIANTS = "variants"
BY_METRIC = "metrics"

OVER_TIME_STUDIES = ("selection_bias", "interventions")
AUTHORS_STUDY = "authors_selection_bias"
COST_STUDIES = ("sparse_changes", "selection_bias")  # the first of these that has run
BY_MECHANISM = "stream_kinds"  # this figure shows the families of functions apart, as the leads differ so much by them
NARROW_GRID = 3  # so many experiments fit side by side in a column


class Kind(Enum):
    OZONE = auto()
    STUDY = auto()
    OVERVIEW = auto()
    SWEEP = auto()
    SETTINGS = auto()
    OVER_TIME = auto()
    RECOVERY = auto()
    COST = auto()
    EXAMPLE = auto()
    CALIBRATION = auto()
    TABLES = auto()


@dataclass(frozen=True)
class Target:
    """What one job draws."""

    name: str
    kind: Kind
    caption: str
    needs: tuple[Pair, ...] = ()
    figures: dict[str, str] = field(default_factory=dict)  # by stem: its protocol, if it combines graphs
    tables: tuple[str, ...] = ()
    metric: str = ""  # if it shows just one
    is_narrow: bool = True  # it fits one column of a paper, and so a phone
    version_of: str = ""  # the stem of the figure that it varies
    version: str = ""  # how it does so, as a title

    @property
    def files(self) -> list[str]:
        """Within the results folder."""
        suffixes = ("png", "pdf") if self.kind is Kind.OZONE else ("png", "pdf", "csv")  # that one draws no means
        figures = [f"figures/{stem}.{suffix}" for stem in self.figures for suffix in suffixes]
        tables = [f"tables/{stem}.{suffix}" for stem in self.tables for suffix in ("csv", "md", "tex")]
        return [*figures, *(f"captions/{stem}.txt" for stem in self.figures), *tables]


def targets(config: Config, pairs: set[Pair]) -> list[Target]:
    """The targets for which some of these pairs have runs."""
    found = []
    for target in possible_targets(config):
        needs = tuple(pair for pair in target.needs if pair in pairs)
        if needs or target.kind is Kind.OZONE:
            found.append(replace(target, needs=needs))
    return found


def is_series(design: dict[str, Any]) -> bool:
    """A stored config may lack the key."""
    return design.get("task") in SERIES_TASKS


def is_incident(design: dict[str, Any]) -> bool:
    return design.get("task") == SUSPECTS


def is_by_mechanism(design: dict[str, Any]) -> bool:
    return design["figure"] == BY_MECHANISM


def possible_targets(config: Config) -> list[Target]:
    """As if every method had run on every study."""
    fixed = [*_fixed_figures(config), *_figures_of_edges(config), *_tables(config)]
    names = {REPORT}
    found = []
    for target in [*fixed, *_study_figures(config), *_settings_figures(config)]:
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
    if all(map(is_series, designs)):
        protocol, others = "", list[str]()  # one table has one graph
        if kind is Kind.STUDY:
            text = captions.SERIES[designs[0]["task"]]
    elif all(map(is_incident, designs)):
        protocol, others = "", []  # no graph is scored
        text = f"{captions.INCIDENTS} {captions.MEANS if kind is Kind.STUDY else text}"
    elif all(design["change"] == "networks" for design in designs):
        protocol, *others = ["union"]  # each episode's own model is scored, so no graphs are combined
    elif PAPER_STEM.match(stem) or designs[0]["source"] == "authors":
        protocol, *others = "union", "majority", "best"
    else:
        protocol, *others = "majority", "union"  # a union over many episodes is hard on the baselines
    if all(data_of(design).shares_rows for design in designs):
        text = text.replace(captions.MEANS, captions.BARE_MEANS)
    needs, left_out = _on_the_same_runs(config, studies)
    is_narrow = len(studies) <= (NARROW_GRID if kind is Kind.OVERVIEW else 1)
    whole = Target(stem, kind, f"{titles}. {text}{left_out}", needs, {stem: protocol}, is_narrow=is_narrow)
    main, *versions = _versions(config, whole)
    yield replace(main, figures=main.figures | {f"{VARIANTS}/{stem}_{other}": other for other in others})
    yield from versions
    yield from _by_metric(config, main, titles, left_out)


def _on_the_same_runs(config: Config, studies: list[str]) -> tuple[tuple[Pair, ...], str]:
    """The pairs to draw, and a sentence on the methods that are left out for having fewer seeds, if any are."""
    seeds = {study: design["seeds"] for study in studies if is_by_mechanism(design := config["experiment"][study])}

    def has_fewer(method: str) -> bool:
        own = config["method"][method].get("seeds_in", {})  # a stored config may lack the key
        return any(0 < own.get(study, most) < most for study, most in seeds.items())

    drawn = _drawn_methods(config)
    fewer = [method for method in drawn if has_fewer(method) and method != config["focus"]]
    labels = "; ".join(config["method"][method]["label"] for method in fewer)
    needs = tuple(product(studies, [method for method in drawn if method not in fewer]))
    return needs, f" {captions.FEWER_SEEDS}: {labels}." if fewer else ""


def _by_metric(config: Config, main: Target, titles: str, left_out: str = "") -> Iterator[Target]:
    [(stem, protocol)] = main.figures.items()
    for metric in config["draw_metrics"]:
        name = f"{main.name}_{metric}"
        description = config["metrics"].get(metric, metric).rstrip(".")
        caption = f"{titles}. {description}. {captions.MEANS}{left_out}"
        figures = {f"{BY_METRIC}/{name}": protocol}
        version = replace(main, name=name, version_of=stem, version=f"By the metric {metric}")
        yield replace(version, caption=caption, figures=figures, metric=metric)


def _settings_figures(config: Config) -> Iterator[Target]:
    """One for each method whose settings are swept."""
    origins = {name: method["swept_from"] for name, method in config["method"].items() if method["swept_from"]}
    for origin in dict.fromkeys(origins.values()):
        needs = tuple(product(_studies(config), [name for name in origins if origins[name] == origin]))
        stem, title = f"settings_{origin}", f"The settings of {origin}"
        is_narrow = len(_studies(config)) <= NARROW_GRID
        caption = f"{title}. {captions.SETTINGS}"
        main = Target(stem, Kind.SETTINGS, caption, needs, {stem: "majority"}, is_narrow=is_narrow)
        yield main
        yield from _by_metric(config, main, title)


def _fixed_figures(config: Config) -> Iterator[Target]:
    if config["ozone"]:
        yield Target(OZONE_STEM, Kind.OZONE, captions.OZONE, figures={OZONE_STEM: ""})
    finders = _finders(config)
    for stem, caption, metric, studies in [
        ("fig4_shd_over_time", captions.ERROR_OVER_TIME, "model_shd_norm", OVER_TIME_STUDIES),
        ("fig5_model_count", captions.COUNT_OVER_TIME, "models", OVER_TIME_STUDIES),
    ]:
        needs = tuple(product(studies, finders))
        yield from _versions(config, Target(stem, Kind.OVER_TIME, caption, needs, {stem: ""}, metric=metric))
    stem, needs = "fig5_model_count_authors", tuple(product([AUTHORS_STUDY], finders))
    figures = {f"{VARIANTS}/{stem}": ""}
    authors = Target(stem, Kind.OVER_TIME, captions.AUTHORS_COUNT, needs, figures, metric="models")
    yield replace(authors, version_of="fig5_model_count", version="On the authors' files")

    yield from _recovery(config, finders)
    for study in [study for study in COST_STUDIES if study in _studies(config)][:1]:
        needs, left_out = _on_the_same_runs(config, [study])
        stem, caption = "time_against_accuracy", f"{config['experiment'][study]['title']}. {captions.COST}{left_out}"
        yield Target(stem, Kind.COST, caption, needs, {stem: "majority"})


def _recovery(config: Config, finders: list[str]) -> Iterator[Target]:
    """The rivals join in a variant, on the experiments that all of them have."""
    # Experiments that share a stem have their overview, and are too many for a panel each.
    alone = [studies[0] for studies in _by_stem(config).values() if len(studies) == 1]
    studies = [study for study in alone if config["experiment"][study]["source"] == "simulated"]
    rivals = [method for method in finders if _is_rival(config, method)]
    stem, needs = "context_recovery", tuple(product(studies, [own for own in finders if own not in rivals]))
    caption = captions.RECOVERY + f" {captions.RIVALS_APART}" * bool(rivals)
    yield Target(stem, Kind.RECOVERY, caption, needs, {stem: ""})
    if rivals:
        shared = set(studies).intersection(*(config["method"][own]["experiments"] or studies for own in rivals))
        name, needs = f"{stem}_rivals", tuple(product([study for study in studies if study in shared], finders))
        variant = Target(name, Kind.RECOVERY, captions.RECOVERY, needs, {f"{VARIANTS}/{name}": ""})
        yield replace(variant, version_of=stem, version=captions.WITH_RIVALS)


def _figures_of_edges(config: Config) -> Iterator[Target]:
    """The example, and the probabilities on each figure of families, or else on the first figure's data."""
    designs = {study: config["experiment"][study] for study in _studies(config)}
    one_graph = [study for study, design in designs.items() if _has_one_graph(design)]
    stem, needs = "example_graph", tuple(product(one_graph, [config["focus"]]))
    yield Target(stem, Kind.EXAMPLE, captions.EXAMPLE, needs, {stem: "majority"})

    for stem, is_blind in (("calibration", False), ("blind_calibration", True)):
        studies = [study for study in one_graph if designs[study].get("set_aside", False) == is_blind]
        yield from _calibration(config, stem, _by_stem(config, studies))


def _calibration(config: Config, stem: str, groups: dict[str, list[str]]) -> Iterator[Target]:
    designs = config["experiment"]
    families = [stem for stem, studies in groups.items() if any(designs[study].get("is_family") for study in studies)]
    for rank, figure in enumerate(families or list(groups)[:1]):
        needs, left_out = _on_the_same_runs(config, groups[figure])
        titles = "; ".join(designs[study]["title"] for study in groups[figure])
        target = Target(stem, Kind.CALIBRATION, f"{titles}. {captions.CALIBRATION}{left_out}", needs, {stem: ""})
        if rank:
            name = f"calibration_{figure}"
            target = replace(target, name=name, figures={f"{VARIANTS}/{name}": ""}, version_of=stem, version=titles)
        yield target


def _has_one_graph(design: dict[str, Any]) -> bool:
    return not (is_series(design) or is_incident(design) or design["change"] == "networks")


def _versions(config: Config, whole: Target) -> Iterator[Target]:
    """One of the paper's figures leaves out the other rivals. Its variants have them, or just the paper's methods."""
    if not PAPER_STEM.match(whole.name):
        yield whole
        return

    def variant(suffix: str, title: str, needs: tuple[Pair, ...], is_narrow: bool) -> Target:
        name = f"{whole.name}_{suffix}"
        figures = {f"{VARIANTS}/{name}": whole.figures[whole.name]}
        version = replace(whole, name=name, version_of=whole.name, version=title, caption=f"{whole.caption} {title}.")
        return replace(version, needs=needs, figures=figures, is_narrow=is_narrow)

    needs = tuple((study, method) for study, method in whole.needs if not _is_rival(config, method))
    has_variant = whole.kind is not Kind.OVER_TIME and any(_is_rival(config, method) for _, method in whole.needs)
    yield replace(whole, needs=needs, caption=whole.caption + f" {captions.RIVALS_APART}" * has_variant)
    papers = tuple((study, method) for study, method in whole.needs if config["method"][method]["in_paper"])
    yield variant("paper", captions.PAPER_ONLY, papers, is_narrow=True)
    if has_variant:
        yield variant("rivals", captions.WITH_RIVALS, whole.needs, is_narrow=False)


def _tables(config: Config) -> Iterator[Target]:
    studies = _studies(config)
    held_out = [study for study in studies if config["experiment"][study]["held_out"]]
    needs = tuple(product(held_out, _finders(config)))
    yield Target("table1_held_out", Kind.TABLES, captions.HELD_OUT, needs, tables=("table1_held_out",))

    everything = tuple(product(studies, config["method"]))
    yield Target("tables", Kind.TABLES, captions.TABLES, everything, tables=table_stems(config))


def _studies(config: Config) -> list[str]:
    return [study for study in config["experiment"] if study in config["studies"]]


def _by_stem(config: Config, among: list[str] | None = None) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for study in _studies(config) if among is None else among:
        groups.setdefault(config["experiment"][study]["figure"], []).append(study)
    return groups


def _is_rival(config: Config, method: str) -> bool:
    """It stays out of the paper's figures. The focus belongs in every one."""
    return (config["method"][method]["rival"] and method != config["focus"]) or _is_told(config, method)


def _is_told(config: Config, method: str) -> bool:
    """It is drawn where the rivals that are told the targets are."""
    return config["method"][method]["module"] == TOLD and method != config["focus"]


def _finders(config: Config) -> list[str]:
    """The methods that have to find the contexts."""
    return [
        name for name in _drawn_methods(config) if config["method"][name]["contexts"] and not _is_told(config, name)
    ]


def _drawn_methods(config: Config) -> list[str]:
    return [name for name, method in config["method"].items() if method["figures"] or name == config["focus"]]
