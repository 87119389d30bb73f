"""A panel with the methods along its axis."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from continent_bench.figures.comparison import absence, scored
from continent_bench.figures.means import estimate, metric_named, tally
from continent_bench.figures.results import Results
from continent_bench.figures.style import GREY, limits, look

# In inches.
LINE = 0.14
AXIS = 0.4
MIDDLE = 0.5  # a tally is written on the side that its point leaves free


def height(rows: pd.DataFrame) -> float:
    return AXIS + LINE * rows.method.nunique()


def panel(axes: Axes, results: Results, rows: pd.DataFrame, metric: str) -> None:
    """A line for each method: its mean, or why it has none."""
    methods = results.methods(rows)
    counted = scored(rows, metric)
    for line, method in enumerate(methods):
        own = counted[counted.method == method]
        value = estimate(own, metric)
        if np.isnan(value.mean):
            _remark(axes, 0, line, absence(rows[rows.method == method]))
            continue
        axes.errorbar(value.mean, line, xerr=value.bar, elinewidth=0.7, **look(results, method))
        if metric_named(metric).counted_by:
            _remark(axes, int(value.mean < MIDDLE), line, tally(own, metric))
    axes.set(xlabel=metric_named(metric).label, ylim=(len(methods) - 0.5, -0.5))
    axes.set_xlim(*limits(metric))
    axes.set_yticks(range(len(methods)), [results.label(method) for method in methods])


def _remark(axes: Axes, side: int, line: int, text: str) -> None:
    """At the left (0) or the right (1) end of a line."""
    place, alignment = ((0.02, "left"), (0.98, "right"))[side]
    style: dict[str, Any] = {"color": GREY, "style": "italic"}
    axes.annotate(text, (place, line), xycoords=("axes fraction", "data"), ha=alignment, va="center", **style)
