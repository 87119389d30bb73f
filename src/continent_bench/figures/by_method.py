"""One data set with the methods along the axis: a panel per metric."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from continent_bench.figures.comparison import Comparison, absence, compare, metrics_that_apply
from continent_bench.figures.means import METRICS, estimate, tally
from continent_bench.figures.results import Results
from continent_bench.figures.style import GREY, UNIT_RANGE, headline, look, panels

INCHES_PER_METHOD = 0.16
LEAST_HEIGHT = 1.2  # inches
LABEL_MARGIN = 0.2  # of the figure's width
MIDDLE = 0.5  # a tally is written on the side that its point leaves free


def draw(results: Results, rows: pd.DataFrame, title: str) -> Figure:
    methods = results.methods(rows)
    by_metric = {metric: compare(rows, metric, "study") for metric in metrics_that_apply(rows)}
    depth = max(len(comparisons) for comparisons in by_metric.values())
    height = max(LEAST_HEIGHT, INCHES_PER_METHOD * len(methods))
    figure, grid = panels(depth, len(by_metric), height, legend_rows=0, sharey=True)
    figure.subplots_adjust(left=LABEL_MARGIN, wspace=0.1)
    for column, (metric, comparisons) in zip(grid.T, by_metric.items()):
        for axes, comparison in zip(column, comparisons):
            panel(axes, results, rows, comparison, metric)
            axes.set_title(f"{comparison.heading}\n{comparison.count}", pad=3)
        for axes in column[len(comparisons) :]:
            axes.set_visible(False)
    headline(figure, title)
    return figure


def panel(axes: Axes, results: Results, rows: pd.DataFrame, comparison: Comparison, metric: str) -> None:
    """A line for each method in `rows`: its mean in the comparison, or why it has none."""
    methods = results.methods(rows)
    for line, method in enumerate(methods):
        own = comparison.rows[comparison.rows.method == method]
        value = estimate(own, metric)
        if np.isnan(value.mean):
            _remark(axes, 0, line, _why_not(rows[rows.method == method], metric, comparison))
            continue
        axes.errorbar(value.mean, line, xerr=value.bar, elinewidth=0.8, **look(results, method))
        if METRICS[metric].counted_by:
            _remark(axes, int(value.mean < MIDDLE), line, tally(own, metric))
    axes.set(xlabel=METRICS[metric].label, xlim=UNIT_RANGE, ylim=(len(methods) - 0.5, -0.5))
    axes.set_yticks(range(len(methods)), [results.label(method) for method in methods], fontsize=7)


def _why_not(own: pd.DataFrame, metric: str, comparison: Comparison) -> str:
    if own[metric].isna().all():
        return absence(own)
    return "" if comparison.on_subset else "fewer runs: see below"


def _remark(axes: Axes, side: int, line: int, text: str) -> None:
    """At the left (0) or the right (1) end of a line."""
    axes.text(side, line, text, ha=("left", "right")[side], va="center", fontsize=6.5, color=GREY, style="italic")
