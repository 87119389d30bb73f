"""The tables of docs/replication.md: the published numbers beside the replicated ones, and the checks on those."""

import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from continent_bench.figures import cells, layout, leads
from continent_bench.figures.cells import Cell
from continent_bench.figures.comparison import absence, scored
from continent_bench.figures.contest import RULE
from continent_bench.figures.layout import Row, Rows
from continent_bench.figures.means import Estimate, estimate
from continent_bench.figures.results import RUN, Results
from continent_bench.figures.table import Table
from continent_bench.figures.tables import MAKERS as WHOLE_TABLES
from continent_bench.figures.tables import METRICS
from continent_bench.running import status

PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text())
CELLS = pd.DataFrame(
    [
        (experiment, mechanism, int(d), method, *values)
        for experiment, mechanisms in PUBLISHED["runs"].items()
        for mechanism, methods in mechanisms.items()
        for method, sizes in methods.items()
        for d, values in sizes.items()
    ],
    columns=["experiment", "mechanism", "d", "method", "runs", *METRICS, "models"],
)
NEAREST = {"iid": "authors_iid", "selection_bias": "authors_selection_bias", "interventions": "interventions"}
OURS = ["continent", "continent_plus"]
SORTING_CHECKS = ["sort_variance", "sort_r2", "empty"]
REVERSED_IN_RELEASE = ("resit", "lingam")  # the authors' code scores their matrices without transposing them


def table(stem: str, results: Results) -> Table:
    """Each function below, and in leads.py, makes one table, named after it, with its docstring as the caption."""
    if stem in WHOLE_TABLES:
        return WHOLE_TABLES[stem](results)
    make = (MAKERS | leads.MAKERS)[stem]
    if stem in MAKERS and make is not coverage:
        results = _comparable(results)
    rows = list(make(results)) if len(results.runs) else []
    words = {"focus": results.focus_label, "how": leads.method_note(results), "rule": RULE}
    return layout.table_of(stem, results, rows, " ".join(str(make.__doc__).split()).format(**words))


def _comparable(results: Results) -> Results:
    """These tables take plain means of F1, so they leave out sweeps, weighted runs and data with no true graph."""
    runs = results.runs
    scores = runs.groupby("study").f1.transform("count")
    weights = runs.groupby("study").weight.transform("nunique")
    keep = (runs.point == "") & (scores > 0) & (weights <= 1)
    return Results(runs[keep], results.steps, results.config)


def _where(runs: pd.DataFrame, **values: Any) -> pd.DataFrame:
    matches = [runs[key] == value for key, value in values.items()]
    return runs[np.all(matches, axis=0)]


def _mean(runs: pd.DataFrame, column: str = "f1") -> Cell:
    if absence(runs) in status.UNTRIED:
        return cells.absent(absence(runs))
    endings = _unfinished(runs.status.mask(runs.status.isin(status.FAILURES), "failed"))
    remark = ", ".join(f"{count} {ending}" for ending, count in endings.items())
    return cells.interval(_estimate(runs, column)).remarked(remark, **endings)


def _unfinished(endings: pd.Series) -> dict[str, int]:
    return dict(Counter(endings[endings != status.OK].tolist()))


def _estimate(runs: pd.DataFrame, column: str) -> Estimate:
    """A failed run counts as in the figures."""
    has_finished = (runs.status == status.OK).all()
    return estimate(runs if has_finished else scored(runs.assign(place=""), column), column)


def _side_by_side(results: Results, runs: pd.DataFrame, studies: list[str], methods: list[str]) -> Rows:
    """On the runs that all of these methods have."""
    for study in results.studies(studies):
        for d, rows in layout.sizes(results, study, _where(runs[runs.method.isin(methods)], study=study)):
            shared = rows[rows.groupby(RUN).method.transform("size") == rows.method.nunique()]
            means = {results.label(m): _mean(_where(shared, method=m)).named(m) for m in results.methods(shared)}
            yield layout.experiment(results, study) | {"d": d, "Runs": len(shared.drop_duplicates(RUN))} | means


def published_table1(results: Results) -> Rows:
    """Table 1: the model that best compresses a held-out episode. The rows are not comparable: the published data was
    not released, and the simulation here is far easier. CONTINENT includes the selection-aware merge. Means with 95%
    intervals over each method's runs."""
    runs = results.pick()
    for study in results.studies(list(PUBLISHED["table1"])):
        for d, values in PUBLISHED["table1"][study].items():
            head = layout.experiment(results, study) | {"d": d}
            rows = _where(runs, study=study, d=int(d))
            if len(rows):
                published = {name: cells.number(value) for name, value in zip(METRICS.values(), values)}
                yield head | {"Method": "Published"} | published
            for method in (m for m in OURS if m in set(rows.method)):
                means = {name: _mean(_where(rows, method=method), f"held_out_{m}") for m, name in METRICS.items()}
                yield head | {"Method": layout.method(results, method)} | means


def _released(results: Results, runs: pd.DataFrame, published: pd.DataFrame) -> Iterator[tuple[Row, Any, pd.DataFrame]]:
    for cell in published.itertuples():
        study = NEAREST[str(cell.experiment)]
        if len(rows := _where(runs, study=study, mechanism=cell.mechanism, d=cell.d)):
            data = "simulated" if cell.experiment == "interventions" else "authors'"
            head = layout.experiment(results, study, title=str(cell.experiment))
            yield head | {"Data": f"{data} {cell.mechanism}", "d": cell.d}, cell, rows


def published_continent(results: Results) -> Rows:
    """CONTINENT in each released cell, scored by its best model as the published runs were. Here it includes the
    selection-aware merge. The replicated means have 95% intervals; the published means have none."""
    for head, cell, rows in _released(results, results.pick("best"), _where(CELLS, method="continent")):
        columns = METRICS | {"models": "Models"}
        published = {name: cells.number(getattr(cell, metric)) for metric, name in columns.items()}
        yield head | {"Method": "Published", "Runs": cell.runs} | published
        for method, own in rows[rows.method.isin(OURS)].groupby("method"):
            means = {name: _mean(own, metric) for metric, name in columns.items()}
            yield head | {"Method": layout.method(results, str(method)), "Runs": len(own)} | means


def published_baselines(results: Results) -> Rows:
    """The baselines in each released cell: the published SHD, SID and F1, and the replicated ones by majority.
    Reversed is the F1 with every edge reversed, which is how the released code scores RESIT and LiNGAM."""
    for head, cell, rows in _released(results, results.pick("majority"), CELLS[CELLS.method != "continent"]):
        if len(own := _where(rows, method=cell.method)):
            values = {f"*_{name.lower()}": getattr(cell, metric) for metric, name in METRICS.items()}
            published = {"Published": Cell(", ".join(f"{value:.2f}" for value in values.values()), values)}
            reversed_f1 = _mean(own, "f1_reversed") if cell.method in REVERSED_IN_RELEASE else None
            means = {name: _mean(own, metric) for metric, name in METRICS.items()}
            yield head | {"Method": layout.method(results, cell.method)} | published | means | {"Reversed": reversed_f1}


def aggregates(results: Results) -> Rows:
    """F1 by the way in which a method's graphs are combined, over all sizes."""
    for study in results.studies([*NEAREST, "authors_selection_bias"]):
        runs = results.drawn(_where(results.runs, study=study))
        for method in results.methods(runs[runs["aggregate"] != "union"]):
            own = _where(runs, method=method)
            has_failed = own.status.isin(status.FAILURES)  # such a run has one row, which stands for every way
            ways = [name for name in ("union", "majority", "best") if name in set(own["aggregate"])]
            means = {name.title(): _mean(own[(own["aggregate"] == name) | has_failed]) for name in ways}
            yield layout.experiment(results, study) | {"Method": layout.method(results, method)} | means


def pooling(results: Results) -> Rows:
    """F1 against GLOBE on all rows pooled, on the runs that all share. Each method's union is scored."""
    studies = [*NEAREST, "soft_selection", "authors_selection_bias"]
    return _side_by_side(results, results.pick(), studies, ["globe_pooled", *OURS])


def eq3_as_printed(results: Results) -> Rows:
    """CONTINENT with Eq. 3 as printed and with the selection-aware merge, on the same runs. F1 is of the best model."""
    runs = results.pick("best")
    runs = runs.merge(_where(runs, method="continent_eq3")[RUN])
    for head, rows in layout.lines(results, runs):
        yield head | {
            f"{what}, {rule}": _mean(_where(rows, method=method), column)
            for column, what in (("models", "Models"), ("f1", "F1"))
            for method, rule in (("continent_eq3", "as printed"), ("continent", "selection-aware"))
        }


def sorting_checks(results: Results) -> Rows:
    """What comes for free: F1, and then SHD, of sorting by variance, of sorting by R², and of the empty graph."""
    runs = results.pick()
    checks = runs[runs.method.isin(SORTING_CHECKS)]
    for head, rows in layout.lines(results, checks):
        means = {}
        for method, own in rows.groupby("method"):
            f1, shd = _mean(own), cells.number(_estimate(own, "shd_norm").mean)
            both = f1.named(f"{method}_f1").numbers | shd.named(f"{method}_shd").numbers
            means[results.label(str(method))] = Cell(f"{f1}; {shd}", both)
        yield head | means


def same_runs(results: Results) -> Rows:
    """F1, under the released protocol, of the paper's methods and the default, on just the runs that they all have."""
    runs = results.pick("best", "majority")
    studies = [study for study in results.studies() if results.design(study)["source"] in ("simulated", "authors")]
    methods = [name for name, method in results.config["method"].items() if method["in_paper"] or name in OURS]
    return _side_by_side(results, runs, studies, methods) if studies else iter(())


def coverage(results: Results) -> Rows:
    """How many runs each method has, and how many of them gave no answer. An unsupported run had data that the method
    cannot take. A skipped one was not tried, because of a limit in the config."""
    runs = results.pick()
    for study in results.studies():
        rows = _where(runs, study=study)
        row = layout.experiment(results, study)
        for method in results.methods(rows):
            endings = _where(rows, method=method).status
            unfinished = _unfinished(endings)
            remark = ", ".join(f"{count} {ending}" for ending, count in unfinished.items())
            row[results.label(method)] = cells.number(len(endings), 0).remarked(remark, **unfinished).named(method)
        yield row


MAKERS: dict[str, Callable[[Results], Rows]] = {
    make.__name__: make
    for make in (
        *(published_table1, published_continent, published_baselines, aggregates),
        *(pooling, eq3_as_printed, sorting_checks, same_runs, coverage),
    )
}
