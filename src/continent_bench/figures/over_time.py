"""Figures 4 and 5: the error and the number of models as episodes arrive."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from continent_bench.figures.comparison import coverage, numbers, scored
from continent_bench.figures.means import estimate, metric_named
from continent_bench.figures.results import RUN, Results
from continent_bench.figures.style import GREY, Plate, dodge, error_bars, look, method_legend, panels
from continent_bench.figures.views import VIEWS, by_study_and_size, lacking_views, steps_by_view
from continent_bench.running import status

IN_VIEWS = {"model_shd_norm": "shd_norm", "models": "models"}  # what a final metric is called after a view's name
LINES: dict[str, dict[str, Any]] = {"running": {"ls": ":", "alpha": 0.7}, "merged": {"ls": "-"}}
TRUTH: dict[str, Any] = {"color": "#CCCCCC", "lw": 3, "zorder": 1}
PANEL_HEIGHT = 1.2  # inches
TITLE_LETTERS = 16  # as many as fit beside a panel
GROUP_WIDTH = 0.5  # episodes: curves that coincide are moved apart by this much in all
TICKS = 3  # about so many, on either axis


def draw(results: Results, rows: pd.DataFrame, width: float, metric: str) -> Plate:
    """A row of panels per study and point of its sweep, and a column per graph size."""
    steps = steps_by_view(results)
    final = by_study_and_size(results, _watched(rows, steps))
    counted = scored(final, "models")
    lines = [(study, point) for study in results.studies() for point in final.point[final.study == study].unique()]
    sizes = sorted(set(final.d))

    figure, grid = panels(len(lines), len(sizes), width, PANEL_HEIGHT, sharey="row")
    for row, (study, point) in zip(grid, lines):
        for axes, d in zip(row, sizes):
            _panel(
                axes,
                results,
                counted[(counted.study == study) & (counted.point == point) & (counted.d == d)],
                steps,
                metric,
            )
        highest = row[0].get_ylim()[1]
        row[0].set(ylabel=metric_named(metric).label, ylim=(-0.04 * highest, highest))
        title = textwrap.fill(results.title(study, point), TITLE_LETTERS)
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


def _panel(axes: Axes, results: Results, final: pd.DataFrame, steps: pd.DataFrame, metric: str) -> None:
    during = steps.merge(final[[*RUN, "method"]])
    last = int(during.episode.max()) if len(during) else 0
    stride = max(1, last // TICKS)
    end = last + 1.5 * stride  # far enough for its label
    methods = results.methods(final)
    for rank, method in enumerate(methods):
        style = look(results, method)
        style["markersize"] *= 0.65  # up to four curves share a small panel
        shift = dodge(rank, len(methods), GROUP_WIDTH)
        for view in VIEWS:
            _curve(axes, during[during.method == method], f"{view}_{IN_VIEWS[metric]}", shift, style | LINES[view])
        at_the_end = estimate(final[final.method == method], metric)
        error_bars(axes, [end + stride * shift], [at_the_end], **style)
    if metric == "models":
        axes.plot(during.groupby("episode").true_models.mean().astype(float), **TRUTH)
    axes.yaxis.set_major_locator(MaxNLocator(TICKS + 1, steps=[1, 2, 5, 10], integer=metric == "models"))
    ticks = list(range(last, 0, -stride))
    axes.set_xticks([*ticks, end], [*map(str, ticks), "final"])


def _curve(axes: Axes, steps: pd.DataFrame, column: str, shift: float, style: dict[str, Any]) -> None:
    by_episode = steps.dropna(subset=column).groupby("episode")
    if not len(by_episode):
        return
    episodes = np.array(list(by_episode.groups)) + shift
    means, lows, highs = zip(*(estimate(rows, column) for _, rows in by_episode))
    axes.plot(episodes, means, lw=0.8, **style)
    axes.fill_between(episodes, lows, highs, color=style["color"], alpha=0.12, lw=0)
