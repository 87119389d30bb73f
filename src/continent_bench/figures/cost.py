"""Run time against accuracy."""

import pandas as pd
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter

from continent_bench.figures import by_method
from continent_bench.figures.comparison import by_size, coverage, numbers, scored
from continent_bench.figures.results import Results
from continent_bench.figures.style import Plate
from continent_bench.running import status

METRICS = ("seconds", "f1")
SHORTEST = 0.01  # seconds: a logarithmic axis has no place for 0
ROOM = 3.2  # the axis reaches this factor beyond the fastest and the slowest run, and so spans a power of ten


def draw(results: Results, rows: pd.DataFrame, width: float) -> Plate:
    """A row of panels per graph size."""
    finished_in = rows.seconds.astype(float).where(rows.status == status.OK)
    rows = by_size(rows).assign(seconds=finished_in.clip(lower=SHORTEST))
    timed = scored(rows, "seconds")
    shown = pd.concat([timed, rows[~rows.method.isin(timed.method)]])
    times = rows.seconds.dropna().tolist() or [1.0]

    grid = [[by_method.Panel(own, metric, f"d = {d}") for metric in METRICS] for d, own in shown.groupby("d")]
    figure = by_method.figure(results, grid, width)
    for axes in figure.axes[:: len(METRICS)]:
        axes.set(xlim=(min(times) / ROOM, max(times) * ROOM), xscale="log")
        axes.xaxis.set(major_locator=LogLocator(numticks=5), minor_locator=NullLocator())
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    swept = "All points of the sweep are pooled." if rows.point.any() else ""
    drawn = [numbers(timed, metric, ["d"]) for metric in METRICS]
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
