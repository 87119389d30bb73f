"""The figure of one experiment. Figures 2, 3 and 6 and their like show SHD against SID, and orientation F1."""

from statistics import fmean

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from continent_bench.figures import by_method
from continent_bench.figures.catalogue import PAPER_STEM
from continent_bench.figures.comparison import by_size, coverage, metrics_that_apply, numbers, scored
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

HEIGHT_PER_WIDTH = 0.43  # of two panels side by side: it leaves the left one about square
PANEL_HEIGHT = 1.8  # inches, of a panel that has the whole width
GROUP_WIDTH = 0.9  # of the space between two sizes
TOP_LAYER = 20  # the first method is drawn over the others


def draw(results: Results, rows: pd.DataFrame, width: float, metric: str = "") -> Plate:
    """With a `metric`, it shows just that one."""
    rows = by_size(rows)
    main, *others = metrics_that_apply(rows)
    is_series = any(map(results.is_series, rows.study.unique()))  # a series has no SID
    if metric or main != "f1" or is_series:
        return _single_metrics(results, rows, width, [metric] if metric else [main, *others])

    if PAPER_STEM.match(results.design(rows.study.iloc[0])["figure"]):
        figure, [(first, second)] = panels(1, 2, width, HEIGHT_PER_WIDTH * width, width_ratios=[1, 1.7])
        has_names = rows.d.nunique() == 1 and width > COLUMN
    else:
        heights = [PANEL_HEIGHT, _height(rows)]
        figure, [[first], [second]] = panels(2, 1, width, fmean(heights), height_ratios=heights)
        has_names = rows.d.nunique() == 1
    (by_method.panel if has_names else _by_size)(second, results, rows, "f1")
    if not has_names:
        method_legend(figure, results, results.methods(rows))

    counted = scored(rows, "f1")
    has_every_size = counted.groupby("method").d.transform("nunique") == counted.d.nunique()
    _distances(first, results, counted[has_every_size])
    lacking = "; ".join(map(results.label, results.methods(counted[~has_every_size])))
    pooled = "The panel of SHD against SID pools all sizes" + (f", and so leaves out {lacking}." if lacking else ".")
    records = [_record(results, rows, other) for other in others if metric_named(other).counted_by]
    notes = [*coverage(results, rows, "f1"), pooled * (counted.d.nunique() > 1), *records]
    distances = [numbers(counted[has_every_size].assign(d="all"), name, ["d"]) for name in ("shd_norm", "sid_norm")]
    return Plate(figure, notes, [*distances, numbers(counted, "f1", ["d"])])


def _single_metrics(results: Results, rows: pd.DataFrame, width: float, metrics: list[str]) -> Plate:
    """A panel each. The first lists every method, so that those without a result are seen."""
    has_names = rows.d.nunique() == 1
    shown = [rows, *(rows[rows.method.isin(rows.method[rows[metric].notna()])] for metric in metrics[1:])]
    heights = list(map(_height, shown))
    figure, column = panels(len(metrics), 1, width, fmean(heights), height_ratios=heights)
    for [axes], metric, own in zip(column, metrics, shown):
        (by_method.panel if has_names else _by_size)(axes, results, own if has_names else rows, metric)
    if not has_names:
        method_legend(figure, results, results.methods(rows))
    weights = "Runs count by their weights." if rows.weight.nunique() > 1 else ""
    drawn = [numbers(scored(rows, metric), metric, ["d"]) for metric in metrics]
    return Plate(figure, [*coverage(results, rows, metrics[0]), weights], drawn)


def _height(rows: pd.DataFrame) -> float:
    return by_method.height(rows) if rows.d.nunique() == 1 else PANEL_HEIGHT


def _distances(axes: Axes, results: Results, rows: pd.DataFrame) -> None:
    for rank, method in enumerate(results.methods(rows)):
        own = rows[rows.method == method]
        shd = estimate(own, "shd_norm")
        sid = estimate(own, "sid_norm")
        layer = TOP_LAYER - rank / len(rows)
        axes.errorbar(sid.mean, shd.mean, shd.bar, sid.bar, elinewidth=0.6, zorder=layer, **look(results, method))
    axes.set(xlabel="Normalised SID", ylabel="Normalised SHD", xlim=UNIT_RANGE, ylim=UNIT_RANGE)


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
