"""Experiments that share a figure: grids with a row per experiment and a column per method."""

import textwrap
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from continent_bench.figures.comparison import Comparison, absence, compare, metrics_that_apply, runs_in_words
from continent_bench.figures.means import METRICS, Estimate, estimate, tally
from continent_bench.figures.results import Results
from continent_bench.figures.style import GREY, WIDTH

KEY = (
    "Within a row, all methods have the same runs. Below a mean is its interval, or the edges counted over all runs."
    " n/a: the method cannot take the data. ↓: it has fewer runs, and is in the next grid. Empty: not run, or no value."
)
MARKS = {"unsupported": "n/a", "failed": "failed"}
DARK = 0.6  # above this mean, a cell is dark enough for white text
LABEL_LETTERS = 36  # as many as fit in LABEL_WIDTH

# In inches.
LABEL_WIDTH = 1.85
RIGHT_MARGIN = 0.45  # the last method's slanted name reaches into it
ROW_HEIGHT = 0.28
WIDEST_CELL = 0.6
HEADER = 1.05  # a grid's heading, and its slanted names
HEADING_DROP = 0.2
BOTTOM_MARGIN = 0.1


class Grid(NamedTuple):
    metric: str
    comparison: Comparison
    studies: list[str]
    methods: list[str]


def draw(results: Results, rows: pd.DataFrame) -> Figure:
    grids = _grids(results, rows)
    height = sum(HEADER + ROW_HEIGHT * len(grid.studies) for grid in grids) + BOTTOM_MARGIN
    figure = Figure(figsize=(WIDTH, height))
    top = height
    for grid in grids:
        heading = METRICS[grid.metric].label
        if grid.comparison.on_subset:
            heading += ": all methods, on shared runs"
        figure.text(0.01, (top - HEADING_DROP) / height, heading, fontsize=9, weight="bold")
        tall = ROW_HEIGHT * len(grid.studies)
        wide = min(WIDTH - LABEL_WIDTH - RIGHT_MARGIN, WIDEST_CELL * len(grid.methods))
        top -= HEADER + tall
        axes = figure.add_axes((LABEL_WIDTH / WIDTH, top / height, wide / WIDTH, tall / height))
        _fill(axes, results, rows, grid)
    return figure


def _grids(results: Results, rows: pd.DataFrame) -> list[Grid]:
    applying = {study: metrics_that_apply(rows[rows.study == study]) for study in results.studies()}
    leading = {metrics[0] for metrics in applying.values()}
    grids = []
    for metric in METRICS:
        studies = [study for study, metrics in applying.items() if metric in metrics]
        if not studies:
            continue
        own = rows[rows.study.isin(studies)]
        # A study's main metric lists every method, so that those which cannot take the data are seen.
        listed = own if metric in leading else own[own[metric].notna()]
        main, *subsets = compare(own, metric, "study")
        grids.append(Grid(metric, main, studies, results.methods(listed)))
        for subset in subsets:
            given = own[own[metric].notna()]
            methods_given = given.groupby("study").method.nunique()
            methods_shown = main.rows.groupby("study").method.nunique()
            partial = [study for study in studies if methods_given.get(study, 0) > methods_shown.get(study, 0)]
            grids.append(Grid(metric, subset, partial, results.methods(listed)))
    return grids


def _fill(axes: Axes, results: Results, rows: pd.DataFrame, grid: Grid) -> None:
    compared = dict(iter(grid.comparison.rows.groupby(["study", "method"])))
    asked = dict(iter(rows.groupby(["study", "method"])))
    means = np.full((len(grid.studies), len(grid.methods)), np.nan)
    for line, column in np.ndindex(means.shape):
        pair = (grid.studies[line], grid.methods[column])
        if pair in compared:
            value = estimate(compared[pair], grid.metric)
            means[line, column] = value.mean
            _write(axes, column, line, value, _detail(compared[pair], grid.metric, value))
        elif pair in asked:
            mark = _mark(asked[pair], grid)
            axes.text(column, line, mark, ha="center", va="center", fontsize=6, color=GREY)
    edges = [np.arange(count + 1) - 0.5 for count in (len(grid.methods), len(grid.studies))]
    axes.pcolormesh(*edges, means, cmap="Blues", vmin=0, vmax=1, edgecolors="white", lw=0.5)
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    names = [results.label(method) for method in grid.methods]
    axes.set_xticks(range(len(names)), names, rotation=45, ha="left", rotation_mode="anchor", fontsize=6.5)
    labels = [_row_label(results, grid, study) for study in grid.studies]
    axes.set_yticks(range(len(labels)), labels, fontsize=6.5)
    axes.tick_params(length=0)
    axes.grid(False)
    axes.spines[:].set_visible(False)


def _write(axes: Axes, column: int, line: int, value: Estimate, detail: str) -> None:
    if np.isnan(value.mean):
        return
    colour = "white" if value.mean > DARK else "black"
    axes.text(column, line + 0.03, f"{value.mean:.2f}", ha="center", va="baseline", fontsize=6.5, color=colour)
    axes.text(column, line + 0.35, detail, ha="center", va="baseline", fontsize=4.4, color=colour)


def _detail(own: pd.DataFrame, metric: str, value: Estimate) -> str:
    if METRICS[metric].counted_by:
        return tally(own, metric).replace(" of ", "/")
    if np.isnan(value.low):
        return ""
    return f"{value.low:.2f}–{value.high:.2f}".replace("0.", ".").replace("1.00", "1")


def _mark(own: pd.DataFrame, grid: Grid) -> str:
    if own[grid.metric].isna().all():
        return MARKS.get(absence(own), "")
    return "" if grid.comparison.on_subset else "↓"


def _row_label(results: Results, grid: Grid, study: str) -> str:
    """Two lines at most: a long title gives way to the count."""
    own = grid.comparison.rows[grid.comparison.rows.study == study]
    count = runs_in_words(len(own) // max(own.method.nunique(), 1)).replace(" ", "\N{NO-BREAK SPACE}")
    lines = textwrap.wrap(f"{results.title(study)} ({count})", LABEL_LETTERS, max_lines=2, placeholder=f"… ({count})")
    return "\n".join(lines)
