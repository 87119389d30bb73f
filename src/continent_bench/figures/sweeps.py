"""A curve per method along a swept setting."""

import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from continent_bench.figures.comparison import Comparison, compare, metrics_that_apply
from continent_bench.figures.means import METRICS, estimate
from continent_bench.figures.results import Results
from continent_bench.figures.style import (
    TWINS,
    UNIT_RANGE,
    dodge,
    error_bars,
    legend_rows,
    look,
    method_legend,
    panels,
)

PANEL_HEIGHT = 2.0  # inches
GROUP_WIDTH = 0.35  # of the space between two values: enough to tell the intervals apart
TITLE_LETTERS = 55  # as many as fit over a panel of half the width


class Curves(NamedTuple):
    """What one panel shows, or two if some methods have fewer runs."""

    title: str
    setting: str
    values: list[str]
    metric: str
    comparisons: list[Comparison]


def draw(results: Results, rows: pd.DataFrame) -> Figure:
    sets = [curves for study in results.studies() for curves in _curves(results, rows[rows.study == study], study)]
    slots = max(len(curves.comparisons) for curves in sets)
    columns = min(2, slots * len(sets))
    depth = -(-slots * len(sets) // columns)
    methods = results.methods(rows)
    figure, grid = panels(depth, columns, PANEL_HEIGHT, legend_rows(len(methods)))
    figure.subplots_adjust(hspace=0.45)  # titles have two lines
    for axes in grid.flat:
        axes.set_visible(False)
    for number, curves in enumerate(sets):
        for axes, comparison in zip(grid.flat[number * slots :], curves.comparisons):
            axes.set_visible(True)
            _panel(axes, results, curves, comparison)
    method_legend(figure, results, methods)
    return figure


def _curves(results: Results, rows: pd.DataFrame, study: str) -> Iterator[Curves]:
    """The setting with the most values runs along the axis. Each combination of the others gets its own panel."""
    sweep = results.design(study)["sweep"]
    setting = max(sweep, key=lambda key: len(sweep[key]))
    others = [key for key in sweep if key != setting]
    held = [", ".join(f"{key}={_as_text(row[key])}" for key in others) for row in rows[list(sweep)].to_dict("records")]
    rows = rows.assign(value=rows[setting].map(_as_text), held=held)
    values = _in_order(list(rows.value.unique()), sweep[setting])
    metric = metrics_that_apply(rows)[0]
    for combination in _in_order(list(rows.held.unique()), []):
        comparisons = compare(rows[rows.held == combination], metric, "value")
        yield Curves(results.title(study, combination), setting, values, metric, comparisons)


def _as_text(value: Any) -> str:
    """A whole number is read back as a float if other studies leave its column empty."""
    return str(value).removesuffix(".0")


def _in_order(values: list[str], listed: list[Any]) -> list[str]:
    """Numbers rise. Text keeps the order in which the sweep lists it."""
    try:
        return sorted(values, key=float)
    except ValueError:
        ranks = {_as_text(value): rank for rank, value in enumerate(listed)}
        return sorted(values, key=lambda value: ranks.get(value, len(ranks)))


def _panel(axes: Axes, results: Results, curves: Curves, comparison: Comparison) -> None:
    methods = results.methods(comparison.rows)
    places = np.arange(len(curves.values))
    for rank, method in enumerate(methods):
        own = comparison.rows[comparison.rows.method == method]
        estimates = [estimate(own[own.value == value], curves.metric) for value in curves.values]
        shifted = places + dodge(rank, len(methods), GROUP_WIDTH)
        line = {"ls": "--" if method in TWINS else "-", "lw": 0.9, "zorder": 3 - rank / len(methods)}
        error_bars(axes, list(shifted), estimates, **line, **look(results, method))
    title = textwrap.fill(curves.title, TITLE_LETTERS)
    coverage = f"{comparison.count} a point"
    if len(curves.comparisons) > 1:
        coverage = f"{comparison.heading}: {coverage}"
    axes.set_title(f"{title}\n{coverage}")
    axes.set(xlabel=curves.setting, ylabel=METRICS[curves.metric].label, ylim=UNIT_RANGE)
    axes.set_xticks(places, curves.values)
