"""Figures 4 and 5: the error and the number of models as episodes arrive."""

import textwrap
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from continent_bench.figures.catalogue import Kind, Target, targets
from continent_bench.figures.comparison import Comparison, compare, gaps
from continent_bench.figures.means import METRICS, estimate
from continent_bench.figures.results import RUN, Results
from continent_bench.figures.style import (
    GREY,
    Plate,
    dodge,
    error_bars,
    legend_rows,
    look,
    method_legend,
    panels,
)
from continent_bench.figures.views import PLAIN_COLUMNS, VIEWS, lacking_views, steps_by_view
from continent_bench.running import status

COLUMNS = {Kind.ERROR_OVER_TIME: "model_shd_norm", Kind.COUNT_OVER_TIME: "models"}
LINES: dict[str, dict[str, Any]] = {"running": {"ls": ":", "alpha": 0.6}, "merged": {"ls": "-"}}
TRUTH: dict[str, Any] = {"color": "#CCCCCC", "lw": 4, "zorder": 1}
PANEL_HEIGHT = 1.4  # inches
TITLE_LETTERS = 110  # as many as fit across the figure
GROUP_WIDTH = 0.5  # episodes: curves that coincide are moved apart by this much in all
TICKS = 5  # at most about so many, on either axis


def plates(results: Results) -> Iterator[Plate]:
    for target in targets(results.config, results.pairs()):
        if target.kind in COLUMNS:
            yield from plates_of(target, results.only(target.needs))


def plates_of(target: Target, results: Results) -> Iterator[Plate]:
    column = COLUMNS[target.kind]
    figure = draw(results, results.studies(), results.methods(results.runs), column, METRICS[column].label)
    notes = (
        "Bands are 95% intervals. Within a panel, all curves and the final points average the same runs.",
        lacking_views(results, steps_by_view(results)),
        *gaps(results, results.runs),
    )
    yield Plate(target.figures[0], figure, target.caption, notes)


def draw(results: Results, studies: list[str], methods: list[str], column: str, label: str) -> Figure:
    """A row of panels per study, point of its sweep and comparison, and a column per graph size."""
    results = results.only(product(studies, methods))
    steps = steps_by_view(results)
    final = results.pick()
    lines = []
    for study in results.studies(studies):
        for point, rows in final[final.study == study].groupby("point", sort=False):
            lines += [(results.title(study, str(point)), each) for each in _watched(rows, steps)]
    sizes = sorted(set(final.d))
    keys = [Line2D([], [], color=GREY, label=name, **LINES[view]) for view, name in VIEWS.items()]
    if column == "models":
        keys.append(Line2D([], [], label="True contexts so far", **TRUTH))

    figure, grid = panels(len(lines), len(sizes), PANEL_HEIGHT, legend_rows(len(methods) + len(keys)), sharey="row")
    figure.subplots_adjust(hspace=0.62)  # titles have two lines
    for row, (title, comparison) in zip(grid, lines):
        for axes, d in zip(row, sizes):
            here = Comparison(comparison.rows[comparison.rows.d == d], "d", comparison.on_subset)
            _panel(axes, results, here.rows, steps, column)
            axes.set(title=f"d = {d}, {here.count}", xlabel="Episode")
        heading = f"{title}: all methods, on shared runs" if comparison.on_subset else title
        heading = textwrap.shorten(heading, TITLE_LETTERS, placeholder="…")
        row[0].annotate(heading, (0, 1), (0, 18), "axes fraction", "offset points", fontsize=9, weight="bold")
        highest = row[0].get_ylim()[1]
        row[0].set(ylabel=label, ylim=(-0.04 * highest, highest))
    method_legend(figure, results, methods, keys)
    return figure


def _watched(final: pd.DataFrame, steps: pd.DataFrame) -> list[Comparison]:
    """The runs that were followed on the way. A method that only answers at the end joins them on those runs."""
    followed = steps[[*RUN, "method"]].drop_duplicates().merge(final[[*RUN, "method"]])
    if followed.empty:
        return compare(final, "models", "d")
    rows = final.merge(followed[RUN].drop_duplicates())
    rows = rows.merge(followed.assign(followed=True), how="left")
    online = rows.method.isin(followed.method)
    unfollowed = online & rows.followed.isna() & (rows.status == status.OK)
    return compare(rows[~unfollowed], "models", "d")


def _panel(axes: Axes, results: Results, final: pd.DataFrame, steps: pd.DataFrame, column: str) -> None:
    during = steps.merge(final[[*RUN, "method"]])
    last = int(during.episode.max()) if len(during) else 0
    stride = max(1, last // TICKS)
    end = last + 1.5 * stride  # far enough for its label
    methods = results.methods(final)
    suffixes = {plain: suffix for suffix, plain in PLAIN_COLUMNS.items()}
    for rank, method in enumerate(methods):
        style = look(results, method)
        style["markersize"] *= 0.75  # up to four curves share a small panel
        shift = dodge(rank, len(methods), GROUP_WIDTH)
        own = during[during.method == method]
        if column in suffixes:
            for view in VIEWS:
                _curve(axes, own, f"{view}_{suffixes[column]}", shift, style | LINES[view])
        else:
            _curve(axes, own, column, shift, style)
        at_the_end = estimate(final[final.method == method], column)
        error_bars(axes, [end + 2 * stride * shift], [at_the_end], **style)
    if column == "models":
        axes.plot(during.groupby("episode").true_models.mean().astype(float), **TRUTH)
        axes.yaxis.set_major_locator(MaxNLocator(TICKS, integer=True))
    ticks = list(range(last, 0, -stride))
    axes.set_xticks([*ticks, end], [*map(str, ticks), "final"])


def _curve(axes: Axes, steps: pd.DataFrame, column: str, shift: float, style: dict[str, Any]) -> None:
    by_episode = steps.dropna(subset=column).groupby("episode")
    if not len(by_episode):
        return
    episodes = np.array(list(by_episode.groups)) + shift
    means, lows, highs = zip(*(estimate(rows, column) for _, rows in by_episode))
    axes.plot(episodes, means, **style)
    axes.fill_between(episodes, lows, highs, color=style["color"], alpha=0.12, lw=0)
