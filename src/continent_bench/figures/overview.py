"""Experiments that share a figure: for each metric, a grid with a row per method and a column per experiment."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.patches import Rectangle

from continent_bench.figures.catalogue import is_by_mechanism
from continent_bench.figures.comparison import (
    absence,
    by_study,
    coverage,
    mechanism_named,
    metrics_that_apply,
    numbers,
    run_counts,
    scored,
)
from continent_bench.figures.means import METRICS, Estimate, estimate, metric_named, tally
from continent_bench.figures.results import Results
from continent_bench.figures.style import GREY, LINE, NAMES, Plate, in_rows, name_methods, panels, text_height, wrapped

KEY = "Below a mean is its interval, or the edges counted over all runs. Darker is better."
MARKS = {"unsupported": "n/a", "skipped": "skipped", "failed": "failed"}
FEWER = "†"
NO_SCORE = "–"
MEANINGS = {
    "n/a": "the method cannot take the data",
    NO_SCORE: "it did not run, or gave nothing to score",
    FEWER: "it has fewer runs than the others in its column",
}
DARK = 0.6  # above this shade, a cell needs white text

# In inches.
NARROWEST = 0.62  # of a column: its name has room for a word of twelve letters
ROW_HEIGHT = 0.225  # of two lines in a cell
HEADING = 0.19


class Grid(NamedTuple):
    heading: str
    metric: str
    rows: pd.DataFrame


def draw(results: Results, rows: pd.DataFrame, width: float, metric: str = "") -> Plate:
    """With a `metric`, it shows just that one. Columns that do not fit go on in a further block of grids."""
    rows = by_study(results, rows)
    by = ["mechanism"] * is_by_mechanism(results.design(rows.study.iloc[0]))
    by_metric = {metric: rows} if metric else _by_metric(results, rows)
    grids = [grid for name, own in by_metric.items() for grid in _grids(own, name, by)]
    blocks = in_rows(list(dict.fromkeys(map(results.title, results.studies()))), int((width - NAMES) / NARROWEST))
    shown = [(places, grid) for places, grid in product(blocks, grids) if grid.rows.place.isin(places).any()]

    room = (width - NAMES) / len(blocks[0])
    heads = {place: wrapped(place, room) for places in blocks for place in places}
    names = {method: wrapped(results.label(method), NAMES) for method in results.methods(rows)}
    row_height = max(ROW_HEIGHT, text_height(list(names.values())) - LINE / 4)
    lines = [grid.rows.method.nunique() for _, grid in shown]
    height = row_height * sum(lines) + HEADING * len(shown) + text_height(list(heads.values())) * len(blocks)

    figure, column = panels(len(shown), 1, width, height / len(shown), height_ratios=lines)
    named = []
    for [axes], (places, grid) in zip(column, shown):
        _fill(axes, results, grid, places)
        name_methods(axes, results, {method: names[method] for method in results.methods(grid.rows)})
        axes.set_xticks(range(len(places)), [heads[place] for place in places])
        axes.tick_params(length=0, labelbottom=False, labeltop=places not in named)
        named.append(places)
    drawn = [numbers(scored(grid.rows, grid.metric), grid.metric, by) for grid in grids]
    cells = [text.get_text() for [axes] in column for text in axes.texts]
    marks = [f"{mark}: {meaning}." for mark, meaning in MEANINGS.items() if any(own.endswith(mark) for own in cells)]
    if by:
        rows = rows.assign(place=rows.place + ", " + rows.mechanism)
    return Plate(figure, [KEY, *marks, *coverage(results, rows, grids[0].metric)], drawn)


def _by_metric(results: Results, rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A study's main metric lists every method, so that those without a result are seen."""
    applying = {study: metrics_that_apply(rows[rows.study == study]) for study in results.studies()}
    for study, metrics in applying.items():
        if sum(results.design(study)["episodes"]) == 1 and "changes_f1" in metrics[1:]:
            metrics.remove("changes_f1")  # nothing can change within one table, so that score says nothing
    leading = {metrics[0] for metrics in applying.values()}
    found = {}
    for metric in METRICS:
        own = rows[rows.study.isin([study for study, metrics in applying.items() if metric in metrics])]
        if len(own):
            found[metric] = own if metric in leading else own[own.method.isin(own.method[own[metric].notna()])]
    return found


def _grids(rows: pd.DataFrame, metric: str, by: list[str]) -> Iterator[Grid]:
    label = metric_named(metric).label
    if not by:
        yield Grid(label, metric, rows)
        return
    for mechanism, own in rows.groupby("mechanism"):
        yield Grid(f"{label}: {mechanism_named(str(mechanism)).lower()}", metric, own)


def _fill(axes: Axes, results: Results, grid: Grid, places: list[str]) -> None:
    heading, metric, rows = grid
    methods = results.methods(rows)
    counted, asked = (dict(iter(own.groupby(["place", "method"]))) for own in (scored(rows, metric), rows))
    counts = run_counts(rows, metric)
    values = {pair: estimate(own, metric) for pair, own in counted.items()}
    means = np.array([[values.get((place, method), [np.nan])[0] for place in places] for method in methods])
    shades = _shades(results, means, metric)

    for line, column in np.ndindex(means.shape):
        place, method = pair = places[column], methods[line]
        style: dict[str, Any] = {"ha": "center", "va": "center_baseline", "in_layout": False}
        if not np.isnan(means[line, column]):
            mark = FEWER * int(counts.loc[place, method] < counts.loc[place].max())
            detail = _detail(counted[pair], metric, values[pair])
            style["color"] = "white" if shades[line, column] > DARK else "black"
            axes.text(column, line - 0.22 * bool(detail), f"{means[line, column]:.2f}{mark}", weight="bold", **style)
            axes.text(column, line + 0.22, detail, **style)
        else:
            axes.text(column, line, MARKS.get(absence(asked.get(pair, rows[:0])), NO_SCORE), color=GREY, **style)

    edges = [np.arange(count + 1) - 0.5 for count in (len(places), len(methods))]
    axes.pcolormesh(*edges, shades, cmap="Blues", vmin=0, vmax=1, edgecolors="white", lw=0.5)
    if methods[0] == results.config["focus"]:
        axes.add_patch(Rectangle((-0.5, -0.5), len(places), 1, fill=False, lw=1, clip_on=False, in_layout=False))
    axes.xaxis.set_label_position("top")
    axes.set_xlabel(heading, loc="left", weight="bold", wrap=True)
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
