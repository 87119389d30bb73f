"""Context recovery: is the partition of the episodes right at the end, and is their count right on the way?"""

from itertools import product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from continent_bench.figures.comparison import coverage, numbers, scored
from continent_bench.figures.means import Estimate, wilson
from continent_bench.figures.results import RUN, Results
from continent_bench.figures.style import (
    LINE,
    UNIT_RANGE,
    Y_AXIS,
    Plate,
    error_bars,
    in_groups,
    method_legend,
    panels,
    side_by_side,
    wrapped,
)
from continent_bench.figures.views import VIEWS, by_study_and_size, lacking_views, steps_by_view

SHARES = {
    "exact_partition": "Exact final\npartition",
    "running_right": "Right count of\nrunning models",
    "merged_right": "Right count of\nmerged contexts",
}
PANEL_HEIGHT = 1.0  # inches
GROUP_WIDTH = 0.85  # of the space between two sizes


def draw(results: Results, rows: pd.DataFrame, width: float) -> Plate:
    """A row of panels per study and every few methods, and a column per share."""
    steps = steps_by_view(results)
    runs = by_study_and_size(results, with_shares(rows, steps))
    counted = {share: scored(runs, share) for share in SHARES}
    room = (width - 2 * Y_AXIS) / len(SHARES) / runs.groupby("study").d.nunique().max()
    groups = in_groups(results, results.methods(runs), GROUP_WIDTH * room)
    lines = [
        (study, methods)
        for study, methods in product(results.studies(), groups)
        if runs.method[runs.study == study].isin(methods).any()
    ]
    figure, grid = panels(len(lines), len(SHARES), width, PANEL_HEIGHT, sharey=True, sharex="row")
    figure.set_figheight(figure.get_figheight() + Y_AXIS)  # for the titles, and the label of the lowest axis
    for row, (study, methods) in zip(grid, lines):
        sizes = sorted(set(runs.d[runs.study == study]))
        for axes, (share, own) in zip(row, counted.items()):
            _panel(axes, results, own[(own.study == study) & own.method.isin(methods)], share, sizes)
        row[0].set_ylabel(wrapped(results.title(study), PANEL_HEIGHT - LINE))
    for top, bottom, label in zip(grid[0], grid[-1], SHARES.values()):
        top.set_title(label)
        bottom.set_xlabel("Variables d")
    method_legend(figure, results, results.methods(runs))
    swept = "All points of a sweep are pooled." if runs.point.any() else ""
    drawn = [numbers(own, share, ["d"], _share) for share, own in counted.items()]
    return Plate(figure, [*coverage(results, runs, "exact_partition"), swept, lacking_views(results, steps)], drawn)


def with_shares(runs: pd.DataFrame, steps: pd.DataFrame) -> pd.DataFrame:
    """Adds, for each view, the share of a run's episodes after which the count is right."""
    for view in VIEWS:
        count = f"{view}_models"
        known = steps.dropna(subset=[count, "true_models"])
        known = known.assign(right=(known[count] == known.true_models).astype(float))
        shares = known.groupby([*RUN, "method"]).right.mean().to_dict()
        identities = runs[[*RUN, "method"]].itertuples(index=False, name=None)
        runs = runs.assign(**{f"{view}_right": [shares.get(identity, np.nan) for identity in identities]})
    return runs


def _share(rows: pd.DataFrame, share: str) -> Estimate:
    return wilson(rows[share])


def _panel(axes: Axes, results: Results, rows: pd.DataFrame, share: str, sizes: list[int]) -> None:
    places = range(len(sizes))
    for method, style in side_by_side(axes, results, results.methods(rows)).items():
        own = rows[rows.method == method]
        error_bars(axes, places, [_share(own[own.d == d], share) for d in sizes], ls="", **style)
    if rows[share].isna().all():
        axes.text(0.5, 0.5, "not watched", transform=axes.transAxes, ha="center", va="center", color="dimgrey")
    axes.set(xlim=(-0.5, len(sizes) - 0.5), ylim=UNIT_RANGE)
    axes.set_xticks(places, [str(d) for d in sizes])
