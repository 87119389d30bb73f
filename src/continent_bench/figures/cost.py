"""Run time against accuracy."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator, StrMethodFormatter

from continent_bench.figures.comparison import by_size, coverage, numbers, scored
from continent_bench.figures.means import estimate
from continent_bench.figures.results import Results
from continent_bench.figures.style import UNIT_RANGE, Plate, look, method_legend, panels
from continent_bench.running import status

PANEL_HEIGHT = 1.8  # inches
SHORTEST = 0.01  # seconds: a logarithmic axis has no place for 0
ROOM = 2.0  # the axis reaches this factor beyond the fastest and the slowest run


def draw(results: Results, rows: pd.DataFrame, width: float) -> Plate:
    """A panel per graph size."""
    finished_in = rows.seconds.astype(float).where(rows.status == status.OK)
    rows = by_size(rows).assign(seconds=finished_in.clip(lower=SHORTEST))
    timed = scored(rows, "seconds")
    sizes = sorted(set(rows.d))
    times = rows.seconds.dropna().tolist() or [1.0]

    figure, column = panels(len(sizes), 1, width, PANEL_HEIGHT)
    for [axes], d in zip(column, sizes):
        axes.set(xscale="log", xlim=(min(times) / ROOM, max(times) * ROOM), title=f"d = {d}")
        _panel(axes, results, timed[timed.d == d])
    method_legend(figure, results, results.methods(rows))
    swept = "All points of the sweep are pooled." if rows.point.any() else ""
    drawn = [numbers(timed, metric, ["d"]) for metric in ("seconds", "f1")]
    return Plate(figure, [*coverage(results, rows, "seconds"), _processors(results, rows), swept], drawn)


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


def _panel(axes: Axes, results: Results, rows: pd.DataFrame) -> None:
    for method in results.methods(rows):
        own = rows[rows.method == method]
        f1 = estimate(own, "f1")
        axes.errorbar(estimate(own, "seconds").mean, f1.mean, f1.bar, elinewidth=0.6, **look(results, method))
    axes.set(xlabel="CPU seconds per stream", ylabel="Orientation F1", ylim=UNIT_RANGE)
    axes.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_locator=NullLocator())
