"""Figures 4 and 5: the error and the number of models as episodes arrive."""

from itertools import product
from math import ceil
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from continent_bench.figures.comparison import coverage, numbers, scored
from continent_bench.figures.looks import look
from continent_bench.figures.means import estimate, metric_named
from continent_bench.figures.results import RUN, Results
from continent_bench.figures.style import (
    GREY,
    Y_AXIS,
    Plate,
    error_bars,
    in_groups,
    marker_widths,
    method_legend,
    panels,
    side_by_side,
    wrapped,
)
from continent_bench.figures.views import VIEWS, by_study_and_size, lacking_views, steps_by_view
from continent_bench.running import status

IN_VIEWS = {"model_shd_norm": "shd_norm", "models": "models"}  # what a final metric is called after a view's name
LINES: dict[str, dict[str, Any]] = {"running": {"ls": ":", "marker": "None"}, "merged": {"ls": "-"}}
TRUTH: dict[str, Any] = {"color": "#CCCCCC", "lw": 4, "zorder": 1}
PANEL_HEIGHT = 1.2  # inches
FINAL = 0.36  # the share of a panel that is kept for the final answers, side by side
TICKS = 3  # about so many, on either axis


def draw(results: Results, rows: pd.DataFrame, width: float, metric: str) -> Plate:
    """A row of panels per study, point of its sweep and every few methods, and a column per graph size."""
    steps = steps_by_view(results)
    final = by_study_and_size(results, _watched(rows, steps))
    counted = scored(final, "models")
    points = [(study, point) for study in results.studies() for point in final.point[final.study == study].unique()]
    sizes = sorted(set(final.d))
    room = (width - 2 * Y_AXIS) / len(sizes)
    lines = list(product(points, in_groups(results, results.methods(final), FINAL * room)))

    figure, grid = panels(len(lines), len(sizes), width, PANEL_HEIGHT, sharey="row")
    for row, ((study, point), methods) in zip(grid, lines):
        own = counted[(counted.study == study) & (counted.point == point) & counted.method.isin(methods)]
        for axes, d in zip(row, sizes):
            _panel(axes, results, own[own.d == d], steps, metric, room)
        highest = row[0].get_ylim()[1]
        row[0].set(ylabel=metric_named(metric).label, ylim=(-0.04 * highest, highest))
        title = wrapped(results.title(study, point), PANEL_HEIGHT)
        row[-1].annotate(title, (1.04, 0.5), xycoords="axes fraction", rotation=-90, va="center", ma="center")
    for top, bottom, d in zip(grid[0], grid[-1], sizes):
        top.set_title(f"d = {d}")
        bottom.set_xlabel("Episode")

    keys = [Line2D([], [], color=GREY, label=name, **LINES[view]) for view, name in VIEWS.items()]
    if metric == "models":
        keys.append(Line2D([], [], label="True contexts", **TRUTH))
    method_legend(figure, results, results.methods(rows), keys)
    during = steps.merge(counted[[*RUN, "method"]])
    by = ["point", "d", "episode"]
    drawn = [numbers(during, f"{view}_{IN_VIEWS[metric]}", by) for view in VIEWS]
    drawn.append(numbers(counted.assign(episode="final"), metric, by))
    return Plate(figure, [*coverage(results, final, "models"), lacking_views(results, steps)], drawn)


def _watched(final: pd.DataFrame, steps: pd.DataFrame) -> pd.DataFrame:
    """The runs that were followed on the way. A method that only answers at the end joins them on those runs."""
    followed = steps.dropna(subset="merged_models")[[*RUN, "method"]].drop_duplicates()
    if followed.empty:
        return final
    rows = final.merge(followed[RUN].drop_duplicates()).merge(followed.assign(followed=True), how="left")
    online = rows.method.isin(followed.method)
    return rows[~(online & rows.followed.isna() & (rows.status == status.OK))]


def _panel(axes: Axes, results: Results, final: pd.DataFrame, steps: pd.DataFrame, metric: str, room: float) -> None:
    """Curves often coincide. So the methods take turns to mark an episode, and a thin line lies on a thick one."""
    during = steps.merge(final[[*RUN, "method"]])
    last = int(during.episode.max()) if len(during) else 0
    span = (last + 1) / (1 - FINAL)
    end = span * (1 - FINAL / 2)
    methods = results.methods(final)
    turn = ceil(marker_widths(results, methods).max(initial=0) * span / room)  # in episodes
    for rank, (method, beside) in enumerate(side_by_side(axes, results, methods).items()):
        own = during[during.method == method]
        marked = range(1 + rank * turn, last + 1, len(methods) * turn)
        style = look(results, method) | {"gid": method, "lw": 0.7 if rank else 1.6}
        for view in VIEWS:
            _curve(axes, own, f"{view}_{IN_VIEWS[metric]}", marked, style | LINES[view])
        error_bars(axes, [end], [estimate(final[final.method == method], metric)], **beside)
    if metric == "models":
        axes.plot(during.groupby("episode").true_models.mean().astype(float), **TRUTH)
    axes.yaxis.set_major_locator(MaxNLocator(TICKS + 1, steps=[1, 2, 5, 10], integer=metric == "models"))
    ticks = list(range(last, 0, -max(1, last // TICKS)))
    axes.set_xticks([*ticks, end], [*map(str, ticks), "final"])
    axes.set_xlim(0, span)


def _curve(axes: Axes, steps: pd.DataFrame, column: str, marked: range, style: dict[str, Any]) -> None:
    by_episode = steps.dropna(subset=column).groupby("episode")
    if not len(by_episode):
        return
    episodes = sorted(steps.dropna(subset=column).episode.unique())
    means, lows, highs = zip(*(estimate(rows, column) for _, rows in by_episode))
    axes.plot(episodes, means, markevery=[episode in marked for episode in episodes], clip_on=False, **style)
    axes.fill_between(episodes, lows, highs, color=style["color"], alpha=0.12, lw=0)
