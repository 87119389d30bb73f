"""Run time against accuracy."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator, StrMethodFormatter

from continent_bench.figures.catalogue import Kind, Target, targets
from continent_bench.figures.comparison import Comparison, compare, gaps
from continent_bench.figures.means import estimate
from continent_bench.figures.results import Results
from continent_bench.figures.style import UNIT_RANGE, Plate, headline, legend_rows, look, method_legend, panels
from continent_bench.running import status

PANEL_HEIGHT = 2.0  # inches
SHORTEST = 0.01  # seconds: a logarithmic axis has no place for 0
ROOM = 2.0  # the axis reaches this factor beyond the fastest and the slowest run
NOTE = (
    "Best model or majority, with 95% intervals. The times include the answers that a method gave after each episode."
)


def plates(results: Results) -> Iterator[Plate]:
    for target in targets(results.config, results.pairs()):
        if target.kind is Kind.COST:
            yield from plates_of(target, results.only(target.needs))


def plates_of(target: Target, results: Results) -> Iterator[Plate]:
    """A row of panels per comparison, and a column per graph size."""
    runs = results.pick("best", "majority")
    finished_in = runs.seconds.astype(float).where(runs.status == status.OK)
    runs = runs.assign(seconds=finished_in.clip(lower=SHORTEST))
    methods = results.methods(runs)
    sizes = sorted(set(runs.d))
    comparisons = compare(runs, "seconds", "d")
    times = runs.seconds.dropna().tolist() or [1.0]

    figure, grid = panels(len(comparisons), len(sizes), PANEL_HEIGHT, legend_rows(len(methods)), sharey=True)
    for row, comparison in zip(grid, comparisons):
        for axes, d in zip(row, sizes):
            here = Comparison(comparison.rows[comparison.rows.d == d], "d", comparison.on_subset)
            axes.set(xscale="log", xlim=(min(times) / ROOM, max(times) * ROOM))
            _panel(axes, results, here)
            axes.set_title(f"d = {d}, {here.count}" + (" that all share" if here.on_subset else ""))
        row[0].set_ylabel("Orientation F1")
    headline(figure, results.title(runs.study.iloc[0]))
    method_legend(figure, results, methods)
    swept = "All points of the sweep are pooled." if runs.point.any() else ""
    yield Plate(
        target.figures[0], figure, target.caption, (NOTE, _processors(results, runs), swept, *gaps(results, runs))
    )


def _processors(results: Results, runs: pd.DataFrame) -> str:
    """Says where the runs were timed. Times from different processors do not compare."""
    timed = runs[runs.seconds.notna()]
    if "processor" not in timed or timed.empty:
        return ""
    groups = dict(iter(timed.groupby(timed.processor.fillna("an unknown processor"))))
    if len(groups) == 1:
        return f"All were timed on {next(iter(groups))}."
    parts = [f"{', '.join(map(results.label, results.methods(own)))} on {name}" for name, own in groups.items()]
    return f"The times do not compare, as their processors differ: {'; '.join(parts)}."


def _panel(axes: Axes, results: Results, comparison: Comparison) -> None:
    for method in results.methods(comparison.rows):
        own = comparison.rows[comparison.rows.method == method]
        f1 = estimate(own, "f1")
        axes.errorbar(own.seconds.mean(), f1.mean, f1.bar, elinewidth=0.7, **look(results, method))
    axes.set(xlabel="CPU seconds per stream", ylim=UNIT_RANGE)
    axes.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_locator=NullLocator())
