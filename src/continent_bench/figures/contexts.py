"""Context recovery: is the partition of the episodes right at the end, and is their count right on the way?"""

import textwrap
from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from continent_bench.figures.catalogue import Kind, Target, targets
from continent_bench.figures.comparison import Comparison, compare, gaps
from continent_bench.figures.means import wilson
from continent_bench.figures.results import RUN, Results
from continent_bench.figures.style import (
    UNIT_RANGE,
    Plate,
    dodge,
    error_bars,
    legend_rows,
    look,
    method_legend,
    panels,
)
from continent_bench.figures.views import VIEWS, lacking_views, steps_by_view
from continent_bench.running import status

SHARES = {
    "exact_partition": "Exact final partition",
    "running_right": "Right count of\nrunning models",
    "merged_right": "Right count of\nmerged contexts",
}
PANEL_HEIGHT = 1.15  # inches
GROUP_WIDTH = 0.6  # of the space between two sizes
TITLE_LETTERS = 115  # as many as fit across the figure


def plates(results: Results) -> Iterator[Plate]:
    for target in targets(results.config, results.pairs()):
        if target.kind is Kind.RECOVERY:
            yield from plates_of(target, results.only(target.needs))


def plates_of(target: Target, results: Results) -> Iterator[Plate]:
    """A column of panels per study, and a row per share and comparison."""
    steps = steps_by_view(results)
    runs = _with_shares(results.pick(), steps)
    studies = results.studies()
    methods = results.methods(runs)
    lines = []
    for share in SHARES:
        # A finished run without the share was not followed on the way.
        rows = runs[runs[share].notna() | (runs.status != status.OK)]
        rows = rows.assign(cell=rows.study + "/" + rows.d.astype(str))
        lines += [(share, comparison) for comparison in compare(rows, share, "cell")]

    figure, grid = panels(len(lines), len(studies), PANEL_HEIGHT, legend_rows(len(methods)), sharey=True)
    figure.subplots_adjust(left=0.12)
    for row, (share, comparison) in zip(grid, lines):
        for axes, study in zip(row, studies):
            here = Comparison(comparison.rows[comparison.rows.study == study], "d", comparison.on_subset)
            _panel(axes, results, here, share, sorted(set(runs.d[runs.study == study])))
        row[0].set_ylabel(SHARES[share] + ("\n(shared runs)" if comparison.on_subset else ""))
    for axes, study in zip(grid[0], studies):
        title = textwrap.fill(results.title(study), max(TITLE_LETTERS // len(studies), 10), max_lines=3)
        axes.set_title(title, fontsize=7)
    method_legend(figure, results, methods)

    counted = "Bars are 95% Wilson intervals. Below each panel are the runs that one of its points averages."
    swept = "All points of a sweep are pooled." if runs.point.any() else ""
    notes = (counted, swept, lacking_views(results, steps), *gaps(results, runs))
    yield Plate(target.figures[0], figure, target.caption, notes)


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


def _panel(axes: Axes, results: Results, comparison: Comparison, share: str, sizes: list[int]) -> None:
    methods = results.methods(results.runs)
    places = np.arange(len(sizes))
    for rank, method in enumerate(methods):
        own = comparison.rows[comparison.rows.method == method]
        estimates = [wilson(own[share][own.d == d]) for d in sizes]
        shifted = places + dodge(rank, len(methods), GROUP_WIDTH)
        error_bars(axes, list(shifted), estimates, ls="", **look(results, method))
    axes.set(xlim=(-0.6, len(sizes) - 0.4), ylim=UNIT_RANGE)
    if len(sizes) > 1:
        axes.set_xticks(places, [str(d) for d in sizes])
        axes.set_xlabel(f"d\n{comparison.count}", fontsize=7)
    else:
        axes.set_xticks([])
        axes.set_xlabel(f"d = {sizes[0]}\n{comparison.count}", fontsize=7)
