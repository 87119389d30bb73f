"""The tables of docs/replication.md: the published numbers beside ours, and the checks on ours."""

import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from continent_bench.figures.catalogue import REPLICATION_TABLES
from continent_bench.figures.comparison import absence
from continent_bench.figures.means import interval, plus_minus
from continent_bench.figures.results import RUN, Results
from continent_bench.figures.table import Table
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
LEAST_LEAD = 0.005  # a smaller one would be printed as 0.00

Rows = Iterator[dict[str, Any]]


def tables(results: Results) -> Iterator[Table]:
    """Those that have rows."""
    made = (table(stem, results) for stem in REPLICATION_TABLES)
    return (each for each in made if len(each.cells))


def table(stem: str, results: Results) -> Table:
    """Each function below makes one table, named after it, with its docstring as the caption."""
    make = MAKERS[stem]
    if make is not coverage:
        results = _comparable(results)
    rows = list(make(results)) if len(results.runs) else []
    caption = " ".join([*str(make.__doc__).split(), results.config["note"]]).strip()
    return Table(stem, pd.DataFrame(rows).fillna("–"), caption)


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


def _mean(runs: pd.DataFrame, column: str = "f1") -> str:
    if absence(runs) == "unsupported":
        return "unsupported"
    missing = int((runs.status != status.OK).sum())
    return plus_minus(runs[column]) + (f" ({missing} missing)" if missing else "")


def _side_by_side(results: Results, runs: pd.DataFrame, studies: list[str], methods: list[str]) -> Rows:
    for study in results.studies(studies):
        for d, rows in _where(runs, study=study).groupby("d"):
            means = {results.label(m): _mean(_where(rows, method=m)) for m in methods if m in set(rows.method)}
            yield {"Experiment": results.title(study), "d": d} | means


def published_table1(results: Results) -> Rows:
    """Table 1: the model that best compresses a held-out episode. The published data was not released; ours is our
    own simulation. Means with 95% intervals."""
    runs = results.pick()
    for study in results.studies(list(PUBLISHED["table1"])):
        for d, values in PUBLISHED["table1"][study].items():
            head = {"Experiment": results.title(study), "d": d}
            rows = _where(runs, study=study, d=int(d))
            if len(rows):
                published = {name: f"{value:.2f}" for name, value in zip(METRICS.values(), values)}
                yield head | {"Method": "Published"} | published
            for method in (m for m in OURS if m in set(rows.method)):
                means = {name: _mean(_where(rows, method=method), f"held_out_{m}") for m, name in METRICS.items()}
                yield head | {"Method": results.label(method)} | means


def _cells(runs: pd.DataFrame, published: pd.DataFrame) -> Iterator[tuple[dict[str, Any], Any, pd.DataFrame]]:
    for cell in published.itertuples():
        if len(rows := _where(runs, study=NEAREST[str(cell.experiment)], mechanism=cell.mechanism, d=cell.d)):
            data = "ours" if cell.experiment == "interventions" else "authors'"
            yield {"Experiment": cell.experiment, "Data": f"{data} {cell.mechanism}", "d": cell.d}, cell, rows


def published_continent(results: Results) -> Rows:
    """CONTINENT in each released cell, scored by its best model as the published runs were. Our means have 95%
    intervals; the published means have none."""
    for head, cell, rows in _cells(results.pick("best"), _where(CELLS, method="continent")):
        columns = METRICS | {"models": "Models"}
        published = {name: f"{getattr(cell, metric):.2f}" for metric, name in columns.items()}
        yield head | {"Method": "Published", "Runs": cell.runs} | published
        for method, own in rows[rows.method.isin(OURS)].groupby("method"):
            means = {name: _mean(own, metric) for metric, name in columns.items()}
            yield head | {"Method": results.label(str(method)), "Runs": len(own)} | means


def published_baselines(results: Results) -> Rows:
    """The baselines in each released cell: the published SHD, SID and F1, and ours by majority. The last column is
    our F1 with every edge reversed, which is how the released code scores RESIT and LiNGAM."""
    for head, cell, rows in _cells(results.pick("majority"), CELLS[CELLS.method != "continent"]):
        if len(own := _where(rows, method=cell.method)):
            published = {"Published": ", ".join(f"{getattr(cell, metric):.2f}" for metric in METRICS)}
            reversed_f1 = _mean(own, "f1_reversed") if cell.method in REVERSED_IN_RELEASE else ""
            means = {name: _mean(own, metric) for metric, name in METRICS.items()}
            yield head | {"Method": results.label(cell.method)} | published | means | {"Reversed": reversed_f1}


def _published_f1() -> Iterator[tuple[Any, Any, float, str]]:
    """CONTINENT's, by experiment and size, with the column of ours that matches it."""
    for (experiment, d), cells in _where(CELLS, method="continent").groupby(["experiment", "d"]):
        yield experiment, d, float(np.average(cells.f1, weights=cells.runs)), "f1"
    for experiment, sizes in PUBLISHED["table1"].items():
        for d, (_, _, f1) in sizes.items():
            yield experiment, int(d), f1, "held_out_f1"


def half_the_distance(results: Results) -> Rows:
    """Does CONTINENT+ close half of the distance from the published F1 to 1? Mechanisms are pooled by their runs, and
    its union is scored."""
    runs = _where(results.pick(), method="continent_plus")
    for experiment, d, published, column in _published_f1():
        goal = (1 + published) / 2
        for source, rows in _where(runs, experiment=experiment, d=d).groupby("source"):
            yield {
                "Experiment": f"{experiment}{'' if column == 'f1' else ', held out'}",
                "d": d,
                "Data": source,
                "Published": f"{published:.2f}",
                "Goal": f"{goal:.2f}",
                "CONTINENT+": _mean(rows, column),
                "Met": "yes" if rows[column].mean() >= goal else "no",
            }


def aggregates(results: Results) -> Rows:
    """F1 by the way in which a method's graphs are combined, over all sizes."""
    for study in results.studies([*NEAREST, "authors_selection_bias"]):
        runs = results.drawn(_where(results.runs, study=study))
        for method in results.methods(runs[runs["aggregate"] != "union"]):
            means = {
                name.title(): _mean(_where(runs, method=method, aggregate=name))
                for name in ("union", "majority", "best")
            }
            yield {"Experiment": results.title(study), "Method": results.label(method)} | means


def pooling(results: Results) -> Rows:
    """F1 against GLOBE on all rows pooled. CONTINENT's union is scored."""
    studies = [*NEAREST, "soft_selection", "authors_selection_bias"]
    return _side_by_side(results, results.pick(), studies, ["globe_pooled", *OURS])


def eq3_as_printed(results: Results) -> Rows:
    """CONTINENT with Eq. 3 as printed and with the selection-aware merge, on the same runs. F1 is of the best model."""
    runs = results.pick("best")
    runs = runs.merge(_where(runs, method="continent_eq3")[RUN])
    for (study, d), rows in runs.groupby(["study", "d"]):
        yield {"Experiment": results.title(str(study)), "d": d} | {
            f"{what}, {rule}": _mean(_where(rows, method=method), column)
            for column, what in (("models", "Models"), ("f1", "F1"))
            for method, rule in (("continent_eq3", "as printed"), ("continent", "selection-aware"))
        }


def sorting_checks(results: Results) -> Rows:
    """What comes for free: F1, and then SHD, of sorting by variance, of sorting by R², and of the empty graph."""
    runs = results.pick()
    checks = runs[runs.method.isin(SORTING_CHECKS)]
    for (study, d), rows in checks.groupby(["study", "d"]):
        means = {}
        for method, own in rows.groupby("method"):
            means[results.label(str(method))] = f"{_mean(own)}; {own.shd_norm.mean():.2f}"
        yield {"Experiment": results.title(str(study)), "d": d} | means


def same_runs(results: Results) -> Rows:
    """F1 (best model or majority) on just the runs that RESIT has."""
    runs = results.drawn(results.pick("best", "majority"))
    runs = runs.merge(_where(runs, method="resit")[RUN])
    studies = [study for study in results.studies() if results.design(study)["source"] in ("simulated", "authors")]
    return _side_by_side(results, runs, studies, results.methods(runs)) if studies else iter(())


def real_data(results: Results) -> Rows:
    """F1 on real data: of the union, and in brackets of the best model or the majority."""
    union = results.drawn(_where(results.pick(), mechanism="real"))
    other = results.pick("best", "majority")
    for method in results.methods(union):
        row = {"Method": results.label(method)}
        for study, own in _where(union, method=method).groupby("study"):
            other_f1 = _where(other, study=study, method=method).f1.mean()
            brackets = "" if np.isnan(other_f1) else f" [{other_f1:.2f}]"
            row[results.title(str(study))] = _mean(own) + brackets
        yield row


def losses(results: Results) -> Rows:
    """Every cell in which another method, under its best way of combining graphs, has a higher mean F1 than the union
    of CONTINENT+ on the same runs. The lead has a paired 95% interval."""
    ours = _where(results.pick(), method="continent_plus")[[*RUN, "f1"]]
    runs = results.runs[results.runs.method != "continent_plus"].merge(ours, on=RUN, suffixes=("", "_plus"))
    runs = runs.dropna(subset=["f1", "f1_plus"])
    for (study, mechanism, d, method), rows in runs.groupby(["study", "mechanism", "d", "method"]):
        best = max((own for _, own in rows.groupby("aggregate")), key=lambda own: own.f1.mean())
        lead = best.f1 - best.f1_plus
        mean_lead, _ = interval(lead)
        if mean_lead >= LEAST_LEAD:
            yield {
                "Experiment": results.title(str(study)) + ("" if mechanism == "real" else f", {mechanism}"),
                "d": d,
                "Method": f"{results.label(str(method))} ({best['aggregate'].iloc[0]})",
                "Its F1": f"{best.f1.mean():.2f}",
                "CONTINENT+": f"{best.f1_plus.mean():.2f}",
                "Lead": plus_minus(lead),
            }


def coverage(results: Results) -> Rows:
    """How many runs each method has, and how many of them failed."""
    runs = results.pick()
    for study in results.studies():
        rows = _where(runs, study=study)
        row = {"Experiment": results.title(study)}
        for method in results.methods(rows):
            endings = _where(rows, method=method).status
            unfinished = endings[endings != status.OK].value_counts()
            counts = [str(len(endings)), *(f"{count} {ending}" for ending, count in unfinished.items())]
            row[results.label(method)] = ", ".join(counts)
        yield row


MAKERS: dict[str, Callable[[Results], Rows]] = {
    make.__name__: make
    for make in (
        *(published_table1, published_continent, published_baselines, half_the_distance, aggregates),
        *(pooling, eq3_as_printed, sorting_checks, same_runs, real_data, losses, coverage),
    )
}
