"""Run time against accuracy."""

from collections.abc import Iterator

import numpy as np
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from continent_bench.figures.results import Results, interval
from continent_bench.figures.style import Plate, legend_rows, look, method_legend, panels


def plates(results: Results) -> Iterator[Plate]:
    runs = results.drawn(results.pick("best", "majority").query("study == 'selection_bias'"))
    if runs.empty:
        return
    methods, sizes = results.methods(runs), sorted(set(runs.d))
    figure, [grid] = panels(1, len(sizes), 2.0, legend_rows(len(methods)), sharex=True, sharey=True)
    for axes, d in zip(grid, sizes):
        for method in methods:
            own = runs[(runs.d == d) & (runs.method == method) & (runs.status == "ok")]
            axes.errorbar(
                np.maximum(own.seconds.mean(), 0.01), *interval(own.f1), elinewidth=0.8, **look(results, method)
            )
        axes.set(title=f"Selection bias, d = {d}", xlabel="CPU seconds per stream", xscale="log", ylim=(-0.04, 1.04))
        axes.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())
    grid[0].set_ylabel("Orientation F1")
    method_legend(figure, results, methods)
    note = "Best model or majority. Both CONTINENTs learn their graphs after every episode here."
    caption = f"Mean run time against F1, with 95% intervals. {note} A method that is a rule also pays for its start."
    yield Plate("time_against_accuracy", figure, caption, (note, results.failures(runs)))
