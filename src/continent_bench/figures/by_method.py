"""Panels with a line for each method, on which no marker can hide another."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from continent_bench.figures.comparison import absence, scored
from continent_bench.figures.looks import look
from continent_bench.figures.means import estimate, metric_named, tally
from continent_bench.figures.results import Results
from continent_bench.figures.style import GREY, NAMES, name_methods, stack, text_height, wrapped

TICKS = 0.26  # inches, for those below a panel and the space around them
MIDDLE = 0.5  # a tally is written on the side that its point leaves free
MARGIN = 0.08  # of a range, on either side: room for a marker at its end
BAND = "#FFF1CC"  # behind the line of the focus


class Panel(NamedTuple):
    rows: pd.DataFrame
    metric: str
    title: str = ""


class Texts(NamedTuple):
    """Around a row of panels."""

    names: dict[str, str]  # by method
    titles: list[str]
    labels: list[str]  # just one, if the panels share their metric

    @property
    def height(self) -> float:
        """Of the row, in inches."""
        lines = len(self.names) * text_height(list(self.names.values()))
        return text_height(self.titles) + lines + TICKS + text_height(self.labels)


def figure(results: Results, grid: list[list[Panel]], width: float, name: Callable[[str], str] | None = None) -> Figure:
    """The panels of a row share their methods, which go by their labels or else by this `name`."""
    texts = [_texts(results, row, width, name or results.label) for row in grid]
    whole, bands = stack(width, [own.height for own in texts])
    for band, row, (names, titles, labels) in zip(bands, grid, texts):
        [columns] = band.subplots(1, len(row), sharey=True, squeeze=False)
        for axes, panel, title in zip(columns, row, titles):
            _draw(axes, results, panel, list(names))
            axes.set_title(title)
        name_methods(columns[0], results, names)
        if len(labels) < len(row):
            band.supxlabel(labels[0], x=(1 + NAMES / width) / 2, size="medium")
        else:
            for axes, label in zip(columns, labels):
                axes.set_xlabel(label)
    return whole


def _texts(results: Results, row: list[Panel], width: float, name: Callable[[str], str]) -> Texts:
    methods = results.methods(pd.concat([panel.rows for panel in row]))
    labels = list(dict.fromkeys(metric_named(panel.metric).label for panel in row))
    if len(labels) > 1:
        labels = [metric_named(panel.metric).label for panel in row]
    room = width - NAMES
    return Texts(
        {method: wrapped(name(method), NAMES) for method in methods},
        [wrapped(panel.title, room / len(row)) for panel in row],
        [wrapped(label, room / len(labels)) for label in labels],
    )


def _draw(axes: Axes, results: Results, panel: Panel, methods: list[str]) -> None:
    """Each method's mean, or why it has none."""
    rows, metric, _ = panel
    counted = scored(rows, metric)
    for line, method in enumerate(methods):
        if method == results.config["focus"]:
            axes.axhspan(line - 0.5, line + 0.5, color=BAND, lw=0, zorder=0)
        own = counted[counted.method == method]
        value = estimate(own, metric)
        if np.isnan(value.mean):
            _remark(axes, 0, line, absence(rows[rows.method == method]))
            continue
        style = look(results, method)
        if method == results.config["focus"]:
            axes.axvline(value.mean, color=style["color"], lw=0.5, alpha=0.4, zorder=1)  # to compare the others with
        axes.hlines(line, value.low, value.high, color=style["color"], lw=0.7)
        axes.plot(value.mean, line, clip_on=False, gid=method, **style)
        if metric_named(metric).counted_by:
            _remark(axes, int(value.mean < MIDDLE), line, tally(own, metric))
    axes.tick_params(axis="y", length=0)
    axes.margins(x=MARGIN)
    axes.locator_params(axis="x", nbins=3)
    if metric_named(metric).most == 1:
        axes.set_xlim(-MARGIN, 1 + MARGIN)
        axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "", "0.5", "", "1"])


def _remark(axes: Axes, side: int, line: int, text: str) -> None:
    """At the left (0) or the right (1) end of a line."""
    place, alignment = ((0.02, "left"), (0.98, "right"))[side]
    style: dict[str, Any] = {"color": GREY, "style": "italic", "in_layout": False}
    axes.annotate(text, (place, line), xycoords=("axes fraction", "data"), ha=alignment, va="center", **style)
