"""Experiments that share a figure: for each metric, a grid with a row per experiment and a column per method."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize

from continent_bench.figures.comparison import (
    absence,
    by_study,
    coverage,
    metrics_that_apply,
    numbers,
    run_counts,
    scored,
)
from continent_bench.figures.means import METRICS, Estimate, estimate, metric_named, tally
from continent_bench.figures.results import Results
from continent_bench.figures.style import GREY, Plate, panels

KEY = (
    "Below a mean is its interval, or the edges counted over all runs. Darker is better."
    " n/a: the method cannot take the data. †: it has fewer runs than the others in its row."
)
MARKS = {"unsupported": "n/a", "failed": "failed"}
DARK = 0.6  # above this shade, a cell needs white text
LABEL_LETTERS = 18

# In inches.
ROW_HEIGHT = 0.27
HEADER = 1.0  # a grid's heading, and its slanted names


def draw(results: Results, rows: pd.DataFrame, width: float, metric: str = "") -> Plate:
    """With a `metric`, it shows just that one."""
    rows = by_study(results, rows)
    grids = {metric: rows} if metric else _grids(results, rows)
    lines = [own.study.nunique() for own in grids.values()]
    height = HEADER + ROW_HEIGHT * float(np.mean(lines))
    figure, column = panels(len(grids), 1, width, height, height_ratios=lines)
    for [axes], (name, own) in zip(column, grids.items()):
        _fill(axes, results, own, name)
        axes.set_xlim(-0.5, rows.method.nunique() - 0.5)  # so that the cells of all grids are as wide
    drawn = [numbers(scored(own, name), name, []) for name, own in grids.items()]
    return Plate(figure, [KEY, *coverage(results, rows, next(iter(grids)))], drawn)


def _grids(results: Results, rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """By metric: its runs. A study's main metric lists every method, so that those without a result are seen."""
    applying = {study: metrics_that_apply(rows[rows.study == study]) for study in results.studies()}
    leading = {metrics[0] for metrics in applying.values()}
    grids = {}
    for metric in METRICS:
        own = rows[rows.study.isin([study for study, metrics in applying.items() if metric in metrics])]
        if len(own):
            grids[metric] = own if metric in leading else own[own.method.isin(own.method[own[metric].notna()])]
    return grids


def _fill(axes: Axes, results: Results, rows: pd.DataFrame, metric: str) -> None:
    places, methods = list(map(results.title, results.studies(list(rows.study.unique())))), results.methods(rows)
    counted, asked = (dict(iter(own.groupby(["place", "method"]))) for own in (scored(rows, metric), rows))
    counts = run_counts(rows, metric)
    values = {pair: estimate(own, metric) for pair, own in counted.items()}
    means = np.array([[values.get((place, method), [np.nan])[0] for method in methods] for place in places])
    shades = _shades(results, means, metric)

    for line, column in np.ndindex(means.shape):
        place, method = pair = places[line], methods[column]
        if not np.isnan(means[line, column]):
            mark = "†" if counts.loc[place, method] < counts.loc[place].max() else ""
            colour = "white" if shades[line, column] > DARK else "black"
            style: dict[str, Any] = {"ha": "center", "color": colour, "in_layout": False}
            axes.text(column, line + 0.03, f"{means[line, column]:.2f}{mark}", fontsize=6, **style)
            axes.text(column, line + 0.35, _detail(counted[pair], metric, values[pair]), fontsize=4.4, **style)
        elif pair in asked:
            axes.text(column, line, MARKS.get(absence(asked[pair]), ""), ha="center", va="center", size=6, color=GREY)

    edges = [np.arange(count + 1) - 0.5 for count in (len(methods), len(places))]
    axes.pcolormesh(*edges, shades, cmap="Blues", vmin=0, vmax=1, edgecolors="white", lw=0.5)
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.set_xlabel(metric_named(metric).label, loc="left", weight="bold", size=8)
    names = [results.label(method) for method in methods]
    axes.set_xticks(range(len(names)), names, rotation=45, ha="left", rotation_mode="anchor", fontsize=6.5)
    labels = [textwrap.fill(place, LABEL_LETTERS + len(place) // 5, max_lines=2, placeholder="…") for place in places]
    axes.set_yticks(range(len(labels)), labels, fontsize=6.5)
    axes.tick_params(length=0)
    axes.grid(False)
    axes.spines[:].set_visible(False)


def _shades(results: Results, means: np.ndarray, metric: str) -> np.ndarray:
    """From 0 for the worst to 1 for the best. A metric with no known range spans its values."""
    scale = Normalize(0, 1) if metric_named(metric).most == 1 else Normalize()
    shades = scale(np.ma.masked_invalid(means))
    return 1 - shades if results.lower_is_better(metric) else shades


def _detail(own: pd.DataFrame, metric: str, value: Estimate) -> str:
    if metric_named(metric).counted_by:
        return tally(own, metric).replace(" of ", "/")
    if np.isnan(value.low):
        return ""
    return "–".join(f"{end:.2f}".removeprefix("0").removesuffix(".00") or "0" for end in (value.low, value.high))
