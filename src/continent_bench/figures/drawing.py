"""From a target's name to its files."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from continent_bench.figures import (
    accuracy,
    calibration,
    contexts,
    cost,
    example,
    over_time,
    overview,
    ozone,
    replication,
    sweeps,
    tables,
)
from continent_bench.figures.captions import BY_EPISODE, PROTOCOLS
from continent_bench.figures.catalogue import Kind, Target, possible_targets
from continent_bench.figures.comparison import listed, numbers
from continent_bench.figures.data import described
from continent_bench.figures.results import Results
from continent_bench.figures.style import COLUMN, PAGE, Plate, blank
from continent_bench.settings.schema import EPISODIC

# Each takes the results, a row per run and method, the figure's width, and the target's metric if it has one.
PAINTERS: dict[Kind, Callable[..., Plate]] = {
    Kind.STUDY: accuracy.draw,
    Kind.OVERVIEW: overview.draw,
    Kind.SWEEP: sweeps.of_experiments,
    Kind.SETTINGS: sweeps.of_a_method,
    Kind.OVER_TIME: over_time.draw,
    Kind.RECOVERY: contexts.draw,
    Kind.COST: cost.draw,
    Kind.EXAMPLE: example.draw,
    Kind.CALIBRATION: calibration.draw,
}
# These figures show just some of their runs, and no means.
CHOOSERS = {Kind.EXAMPLE: example.chosen, Kind.CALIBRATION: calibration.chosen}


def draw(name: str, results: Results, folder: Path) -> None:
    """Write one target's files. Runs that it does not need may be there or not: they change nothing."""
    known = {target.name: target for target in possible_targets(results.config)}
    if name not in known:
        raise ValueError(f"there is no target {name!r}; expected one of {', '.join(known)}")
    target = known[name]
    results = results.only(target.needs)
    for file in target.files:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
    for stem, protocol in target.figures.items():
        drawn = plate(target, results, protocol)
        drawn.save(folder / "figures" / stem)
        sentences = [target.caption, *_how_combined(results, protocol), *drawn.notes, results.config["note"]]
        (folder / f"captions/{stem}.txt").write_text(" ".join(filter(None, sentences)) + "\n", "utf-8")
    for stem in target.tables:
        table = tables.MAKERS[stem](results) if stem in tables.MAKERS else replication.table(stem, results)
        table.save(folder / "tables")


def plate(target: Target, results: Results, protocol: str) -> Plate:
    width = COLUMN if target.is_narrow else PAGE
    if target.kind is Kind.OZONE:
        return ozone.draw(width)
    rows = results.under(protocol or "union")
    if rows.empty:
        return Plate(blank("No method ran on this data.", width), numbers=[numbers(rows, "f1", [])])
    if target.kind in CHOOSERS:
        rows = CHOOSERS[target.kind](results, rows)
    drawn = PAINTERS[target.kind](results, rows, width, *filter(None, [target.metric]))
    shared = _sharing_rows(results, rows) if target.kind not in CHOOSERS else ""
    return replace(drawn, notes=[*drawn.notes, shared, _never_ran(target, results), *_data(results, rows)])


def _data(results: Results, rows: pd.DataFrame) -> list[str]:
    sizes = {study: set(rows.d[rows.study == study]) for study in results.studies()}
    return described([(results.design(study), own) for study, own in sizes.items() if own])


def _sharing_rows(results: Results, rows: pd.DataFrame) -> str:
    repeated = [study for study in results.studies() if rows.seed[rows.study == study].nunique() > 1]
    titles = [results.title(study) for study in repeated if results.data(study).shares_rows]
    if not titles:
        return ""
    where = f" of {'; '.join(titles)}" * (len(results.studies()) > 1)
    return f"The runs{where} share their rows, so they are one observation, and their mean has no interval."


def _never_ran(target: Target, results: Results) -> str:
    """Names the figure's methods that are made for the task of its data, but have no run on it."""
    tasks = {results.design(study).get("task", EPISODIC) for study in results.studies()}
    idle = {method for _, method in target.needs}.difference(results.runs.method)
    methods = [name for name, entry in results.config["method"].items() if name in idle and tasks & set(entry["tasks"])]
    return f"Not run on this data: {listed(results, methods)}." if methods else ""


def _how_combined(results: Results, protocol: str) -> list[str]:
    by_episode = [results.design(study)["change"] == "networks" for study in results.studies()]
    if not protocol or not by_episode:
        return []
    return [PROTOCOLS[protocol].note] * (not all(by_episode)) + [BY_EPISODE] * any(by_episode)
