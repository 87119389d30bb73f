"""Context recovery: is the partition of the episodes right at the end, and is their count right on the way?"""

import textwrap
from collections.abc import Iterator

import numpy as np
import pandas as pd

from continent_bench.figures.results import RUN, Results
from continent_bench.figures.style import Plate, look, method_legend, panels


def plates(results: Results) -> Iterator[Plate]:
    studies = [study for study in results.studies() if results.design(study)["source"] == "simulated"]
    runs, methods = results.pick(), results.context_methods()
    runs = runs[runs.study.isin(studies) & runs.method.isin(methods)]
    if runs.empty:
        return
    steps = results.steps[results.steps["aggregate"] == "union"]
    on_the_way = steps.assign(right=steps.models == steps.true_models).groupby([*RUN, "method"]).right.mean()
    runs, sizes = runs.join(on_the_way, on=[*RUN, "method"]), sorted(set(runs.d))
    figure, grid = panels(2, len(studies), 1.3, sharey=True)
    for (row, place), axes in np.ndenumerate(grid):
        for k, method in enumerate(methods):
            own = runs[(runs.study == studies[place]) & (runs.method == method)]
            mean, low, high = np.transpose([_share(own[["exact_partition", "right"][row]][own.d == d]) for d in sizes])
            x = np.arange(len(sizes)) + 0.5 * ((k + 0.5) / len(methods) - 0.5)
            axes.errorbar(x, mean, np.abs([mean - low, high - mean]), ls="", elinewidth=0.8, **look(results, method))
        axes.set(xlim=(-0.6, len(sizes) - 0.4), ylim=(-0.05, 1.07), xlabel="d")
        axes.set_xticks(range(len(sizes)), sizes)
        if not row:
            axes.set_title(textwrap.fill(results.title(studies[place]), 18), fontsize=7, pad=2)
    grid[0, 0].set_ylabel("Exact final partition")
    grid[1, 0].set_ylabel("Right count on the way")
    method_legend(figure, results, methods)
    caption = (
        "Context recovery. Top: the share of streams whose final partition of episodes is exactly right. Bottom: the"
        " share of episodes after which the number of models is that of the true contexts seen so far. Bars are 95%"
        " Wilson intervals over runs."
    )
    yield Plate("context_recovery", figure, caption, (results.failures(runs),))


def _share(values: pd.Series) -> tuple[float, float, float]:
    """The mean of values between 0 and 1, and its Wilson interval."""
    if not (n := values.count()):
        return np.nan, np.nan, np.nan
    mean, z2 = values.mean(), 1.96**2
    centre, half = (n * mean + z2 / 2) / (n + z2), np.sqrt(z2 * (n * mean * (1 - mean) + z2 / 4)) / (n + z2)
    return mean, centre - half, centre + half
