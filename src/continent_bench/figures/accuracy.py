"""The figure of one experiment. Figures 2, 3 and 6 and their like show SHD against SID, and orientation F1."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from continent_bench.figures import by_method
from continent_bench.figures.comparison import by_size, coverage, metrics_that_apply, scored
from continent_bench.figures.means import estimate, metric_named, tally
from continent_bench.figures.results import Results
from continent_bench.figures.style import (
    COLUMN,
    UNIT_RANGE,
    Plate,
    dodge,
    error_bars,
    limits,
    look,
    method_legend,
    panels,
)

HEIGHT_PER_WIDTH = 0.43  # leaves the left panel about square
TALLEST = 2.3  # inches
GROUP_WIDTH = 0.9  # of the space between two sizes
TOP_LAYER = 20  # the first method is drawn over the others


def draw(results: Results, rows: pd.DataFrame, width: float, metric: str = "") -> Plate:
    """With a `metric`, it shows just that one."""
    rows = by_size(rows)
    main, *others = metrics_that_apply(rows)
    if metric or main != "f1" or any(map(results.is_series, rows.study.unique())):  # a series has no SID
        return _single_metrics(results, rows, width, [metric] if metric else [main, *others])

    has_names = rows.d.nunique() == 1 and width > COLUMN
    height = min(HEIGHT_PER_WIDTH * width, TALLEST)
    if has_names:
        height = max(height, by_method.height(rows))
    figure, [(left, right)] = panels(1, 2, width, height, width_ratios=[1, 1 if has_names else 1.7])
    left_out = _distances(left, results, scored(rows, "f1"))
    if has_names:
        by_method.panel(right, results, rows, "f1")
    else:
        _by_size(right, results, rows, "f1")
        method_legend(figure, results, results.methods(rows))
    records = [_record(results, rows, other) for other in others if metric_named(other).counted_by]
    return Plate(figure, [*coverage(results, rows, "f1"), left_out, *records])


def _single_metrics(results: Results, rows: pd.DataFrame, width: float, metrics: list[str]) -> Plate:
    """A panel each."""
    has_names = rows.d.nunique() == 1
    height = by_method.height(rows) if has_names else min(HEIGHT_PER_WIDTH * width, TALLEST)
    figure, [row] = panels(1, len(metrics), width, height, sharey=has_names)
    for axes, metric in zip(row, metrics):
        (by_method.panel if has_names else _by_size)(axes, results, rows, metric)
    if not has_names:
        method_legend(figure, results, results.methods(rows))
    weights = "Runs count by their weights." if rows.weight.nunique() > 1 else ""
    return Plate(figure, [*coverage(results, rows, metrics[0]), weights])


def _distances(axes: Axes, results: Results, rows: pd.DataFrame) -> str:
    """Over all sizes. Returns a sentence on that, which names the methods that lack a size and so have no point."""
    has_every_size = rows.groupby("method").d.transform("nunique") == rows.d.nunique()
    for rank, method in enumerate(results.methods(rows[has_every_size])):
        own = rows[rows.method == method]
        shd = estimate(own, "shd_norm")
        sid = estimate(own, "sid_norm")
        layer = TOP_LAYER - rank / len(rows)
        axes.errorbar(sid.mean, shd.mean, shd.bar, sid.bar, elinewidth=0.6, zorder=layer, **look(results, method))
    axes.set(xlabel="Normalised SID", ylabel="Normalised SHD", xlim=UNIT_RANGE, ylim=UNIT_RANGE)
    if rows.d.nunique() == 1:
        return ""
    lacking = "; ".join(map(results.label, results.methods(rows[~has_every_size])))
    return "The left panel pools all sizes" + (f", and so leaves out {lacking}." if lacking else ".")


def _by_size(axes: Axes, results: Results, rows: pd.DataFrame, metric: str) -> None:
    methods, sizes = results.methods(rows), sorted(set(rows.d))
    counted = scored(rows, metric)
    places = np.arange(len(sizes))
    for rank, method in enumerate(methods):
        own = counted[counted.method == method]
        estimates = [estimate(own[own.d == d], metric) for d in sizes]
        shifted = places + dodge(rank, len(methods), GROUP_WIDTH)
        error_bars(axes, list(shifted), estimates, ls="", **look(results, method))
    axes.set(xlabel="Variables d", ylabel=metric_named(metric).label, xlim=(-0.5, len(sizes) - 0.5))
    axes.set_ylim(*limits(metric))
    axes.set_xticks(places, [str(d) for d in sizes])
    axes.grid(False, axis="x")
    for border in places[:-1] + 0.5:
        axes.axvline(border, color="#CCCCCC", lw=0.6)


def _record(results: Results, rows: pd.DataFrame, metric: str) -> str:
    judged = rows[rows[metric].notna()]
    parts = []
    for method in results.methods(judged):
        parts.append(f"{results.label(method)} {tally(judged[judged.method == method], metric)}")
    return f"{metric_named(metric).label}, over each method's finished runs: {'; '.join(parts)}."
