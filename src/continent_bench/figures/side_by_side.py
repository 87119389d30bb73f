"""Tables with a row per method and a column per data set: the one that every paper has, and that of the families."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from math import ceil

import numpy as np
import pandas as pd

from continent_bench.figures import cells, layout
from continent_bench.figures.cells import Cell
from continent_bench.figures.comparison import absence, listed, metrics_that_apply, scored
from continent_bench.figures.layout import SHAPED, Row, Rows
from continent_bench.figures.listing import FAMILIES, is_of_families
from continent_bench.figures.means import deviation, metric_named, weighted, weights_of
from continent_bench.figures.results import RUN, Results
from continent_bench.figures.standings import MAIN_PROTOCOL
from continent_bench.figures.table import Table

MOST_COLUMNS = 4  # of data sets, side by side on a page
FEWER = "†"
COMPARISON = (
    f"Mean ± standard deviation over the runs. A method with several graphs is scored by their {MAIN_PROTOCOL}, and a"
    " failed run gets the worst score. One run has no spread, nor have runs that share their rows. In bold is the best:"
    f" no other method has a better mean on the runs that both have. {FEWER}: the method lacks some of the runs."
    " A dash: it did not run."
)
OF_FAMILIES = (
    "Mean F1 over the data sets of each family, and the mean of those means. A failed run scores 0. A rival is scored"
    " on the data sets that it shares with {focus}. Where those are not all, the brackets give their number, and the"
    " score of {focus} on the same ones. The last rows are of {focus}: its firm edges that are right, the mean share of"
    " its edges that are firm, and its mean area under the precision-recall curve."
)


def comparison(results: Results) -> Table:
    runs = _runs(results)
    rows: list[Row] = []
    for study in results.studies():
        for point, own in runs[runs.study == study].groupby("point", sort=False):
            rows += _compared(results, study, str(point), own)
    apart = results.methods(runs.drop(results.competing(runs).index))
    caption = COMPARISON + f" Shown, but no rival, and so never in bold: {listed(results, apart)}." * bool(apart)
    return layout.table_of("comparison", results, rows, caption, lambda values: _turned(results, values, MOST_COLUMNS))


def _runs(results: Results) -> pd.DataFrame:
    runs = results.drawn(results.under(MAIN_PROTOCOL))
    return runs.assign(place=runs.study + "/" + runs.point)


def _compared(results: Results, study: str, point: str, runs: pd.DataFrame) -> Rows:
    metric = results.config["lead_metric"] or metrics_that_apply(runs)[0]
    counted = scored(runs, metric)
    by_method = dict(iter(counted.groupby("method")))
    every = len(counted.drop_duplicates(RUN))
    means = {method: weighted(own, metric).value for method, own in by_method.items()}
    best = _unbeaten(results.competing(counted), metric, sign=-1 if results.lower_is_better(metric) else 1)
    block = Cell(f"{metric_named(metric).label}, {results.data(study).kind}", {"metric": metric})
    for method in results.methods(runs):
        row = layout.experiment(results, study, point) | {"Block": block, "Method": layout.method(results, method)}
        if np.isnan(means.get(method, np.nan)):
            yield row | {"Score": cells.absent(absence(runs[runs.method == method])).named("mean")}
            continue
        own = by_method[method]
        spread = deviation(own, metric)
        text = (
            f"{_printed(means[method]):z.2f}" + f" ± {spread:.2f}" * (not np.isnan(spread)) + FEWER * (len(own) < every)
        )
        numbers = {"runs": len(own), "mean": means[method], "sd": spread, "is_best": method in best}
        yield row | {"Score": Cell(text, numbers, method in best)}


def _printed(mean: float) -> float:
    """Rounded twice, so that the order of a sum does not decide which way 0.975 goes."""
    return round(round(float(mean), 9), 2)


def _unbeaten(counted: pd.DataFrame, metric: str, sign: int) -> set[str]:
    """The methods that no other beats on the runs that both have, in the digits that are printed."""
    if counted.empty:
        return set()
    weights = np.nan_to_num(weights_of(counted, metric)) * counted[metric].notna()
    terms = counted.assign(total=weights * counted[metric].fillna(0), weight=weights, has_run=1.0)
    wide = terms.pivot(index=RUN, columns="method", values=["total", "weight", "has_run"]).astype(float).fillna(0)
    means = (wide.total.T @ wide.has_run) / (wide.weight.T @ wide.has_run)  # of a row's method, on a column's runs
    printed = sign * means.map(_printed)
    return set(printed.index[~(printed < printed.T).any(axis=1)])


def families(results: Results) -> Table:
    runs = _runs(results)
    blocks = defaultdict(list)
    for study in results.studies():
        if is_of_families(design := results.design(study)):
            name = "One table" if design["figure"].endswith(FAMILIES) else "In episodes"
            blocks[f"{name}, blind" if design.get("set_aside") else name].append(study)
    rows = chain(*(_block(results, name, studies, runs[runs.study.isin(studies)]) for name, studies in blocks.items()))
    caption = OF_FAMILIES.format(focus=results.focus_label)
    return layout.table_of(FAMILIES, results, rows, caption, lambda values: _turned(results, values, len(values)))


def _block(results: Results, name: str, studies: list[str], runs: pd.DataFrame) -> Rows:
    """A column for each family, and one for them all."""
    heads = [layout.experiment(results, study) for study in studies]
    shaped = "yes" if any(head[SHAPED] == "yes" for head in heads) else heads[0][SHAPED]
    mean = {"Experiment": Cell("Mean", {"experiment": "mean", "point": ""}), SHAPED: shaped}
    for head, own in [*zip(heads, (runs[runs.study == study] for study in studies)), (mean, runs)]:
        for row in (*_f1s(results, own), *_of_focus(results, own)):
            yield head | {"Block": name} | row


def _over_families(rows: pd.DataFrame, column: str) -> float:
    return rows.groupby("study")[column].mean().mean()


def _f1s(results: Results, runs: pd.DataFrame) -> Rows:
    counted = scored(runs, "f1")
    own = counted.loc[counted.method == results.config["focus"], [*RUN, "f1"]]
    paired = counted.merge(own, on=RUN, suffixes=("", "_focus"), how="inner" if len(own) else "left")
    every = len(paired.drop_duplicates(RUN))
    by_method = dict(iter(paired.groupby("method")))
    for method in results.methods(runs):
        row = {"Method": layout.method(results, method), "Metric": "f1"}
        if method not in by_method:
            yield row | {"Score": cells.absent(absence(runs[runs.method == method]))}
            continue
        rows = by_method[method]
        focus = cells.number(_over_families(rows, "f1_focus"))
        remark = f"{len(rows)}: {focus}" if len(rows) < every else ""
        score = cells.number(_over_families(rows, "f1")).remarked(remark, runs=len(rows), focus=focus.numbers["*"])
        yield row | {"Score": score}


def _of_focus(results: Results, runs: pd.DataFrame) -> Rows:
    focus = results.config["focus"]
    own = runs[runs.method == focus]
    judged = own[own.firm_edges.notna()]
    for label, metric, score in [
        ("Firm edges that are right", "firm_right", cells.counted(judged, "firm_right") if len(judged) else None),
        ("Share of edges that are firm", "firm_share", _firm_share(judged)),
        ("AUPRC", "auprc", cells.number(_over_families(scored(own, "auprc"), "auprc"))),
        ("Data sets", "runs", len(own)),
    ]:
        yield {"Method": Cell(label, {"method": focus}), "Metric": metric, "Score": score}


def _firm_share(runs: pd.DataFrame) -> Cell:
    shares = runs.firm_edges / runs.found_edges.where(runs.found_edges > 0)
    return cells.number(_over_families(runs.assign(share=shares), "share"))


def _turned(results: Results, values: pd.DataFrame, most_columns: int) -> Iterator[pd.DataFrame]:
    """For each block, a row per method and a column per experiment. Too many columns are shared out evenly."""
    order = [results.label(method) for method in results.methods(results.runs)]
    blocks: dict[str, dict[str, Row]] = defaultdict(lambda: defaultdict(dict))
    for row in values.to_dict("records"):
        column = blocks[str(row["Block"])][str(row["Experiment"])]
        column[str(row["Method"])] = row["Score"]
        if SHAPED in row:
            column[SHAPED] = row[SHAPED]
    for block, columns in blocks.items():
        for titles in np.array_split(list(columns), ceil(len(columns) / most_columns)):
            grid = pd.DataFrame({str(title): columns[title] for title in titles}, dtype=object)
            lines = sorted(grid.index, key=lambda line: (line == SHAPED, [*order, line].index(line)))
            yield grid.loc[lines].reset_index(names=block)
