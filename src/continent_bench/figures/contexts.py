"""Context recovery: is the partition of the episodes right at the end, and is their count right on the way?"""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from continent_bench.figures.comparison import coverage, numbers, scored
from continent_bench.figures.means import Estimate, wilson
from continent_bench.figures.results import RUN, Results
from continent_bench.figures.style import UNIT_RANGE, Plate, dodge, error_bars, look, method_legend, panels
from continent_bench.figures.views import VIEWS, by_study_and_size, lacking_views, steps_by_view

SHARES = {
    "exact_partition": "Exact final\npartition",
    "running_right": "Right count of\nrunning models",
    "merged_right": "Right count of\nmerged contexts",
}
PANEL_HEIGHT = 1.0  # inches
GROUP_WIDTH = 0.6  # of the space between two sizes
TITLE_LETTERS = 16  # as many as fit beside a panel


def draw(results: Results, rows: pd.DataFrame, width: float) -> Plate:
    """A row of panels per study, and a column per share."""
    steps = steps_by_view(results)
    runs = by_study_and_size(results, _with_shares(rows, steps))
    studies = results.studies()
    counted = {share: scored(runs, share) for share in SHARES}
    figure, grid = panels(len(studies), len(SHARES), width, PANEL_HEIGHT, sharey=True, sharex="row")
    for row, study in zip(grid, studies):
        for axes, (share, own) in zip(row, counted.items()):
            _panel(axes, results, own[own.study == study], share, sorted(set(runs.d[runs.study == study])))
        row[0].set_ylabel(textwrap.fill(results.title(study), TITLE_LETTERS, max_lines=3, placeholder="…"))
    for top, bottom, label in zip(grid[0], grid[-1], SHARES.values()):
        top.set_title(label)
        bottom.set_xlabel("Variables d")
    method_legend(figure, results, results.methods(runs))
    swept = "All points of a sweep are pooled." if runs.point.any() else ""
    drawn = [numbers(own, share, ["d"], _share) for share, own in counted.items()]
    return Plate(figure, [*coverage(results, runs, "exact_partition"), swept, lacking_views(results, steps)], drawn)


def _with_shares(runs: pd.DataFrame, steps: pd.DataFrame) -> pd.DataFrame:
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
    methods = results.methods(results.runs)
    places = np.arange(len(sizes))
    for rank, method in enumerate(methods):
        own = rows[rows.method == method]
        estimates = [_share(own[own.d == d], share) for d in sizes]
        shifted = places + dodge(rank, len(methods), GROUP_WIDTH)
        error_bars(axes, list(shifted), estimates, ls="", **look(results, method))
    if rows[share].isna().all():
        axes.text(0.5, 0.5, "not watched", transform=axes.transAxes, ha="center", va="center", color="dimgrey")
    axes.set(xlim=(-0.6, len(sizes) - 0.4), ylim=UNIT_RANGE)
    axes.set_xticks(places, [str(d) for d in sizes])
