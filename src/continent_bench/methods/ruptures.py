"""Penalised kernel change-point detection (PELT; ruptures), on all columns at once or on each alone."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from ruptures import KernelCPD

from continent_bench.answers import Answer, Break, Rows, from_edges
from continent_bench.methods._series import VIEWS, at_its_best, one_table

# By kernel, the unit of the penalty. The linear one sees means, and the Gaussian one any change of distribution.
KERNELS = {"rbf": 0.25, "linear": 1.0}
SHORTEST = 20  # rows of a stretch


def run(
    episodes: list[Rows],
    seed: int,
    *,
    by_column: bool = False,
    penalties: Sequence[float] = (2, 0.5, 0.7, 1, 1.4, 3, 4, 6, 8, 12, 16, 32, 64),
) -> Answer:
    """A penalty is a multiple of log(rows), as in BIC. Only `by_column` can it name a break's variable."""
    table, columns = one_table(episodes)
    no_graph = [from_edges([], episodes[0].shape[1])]
    answers = {}
    for (view, transform), (kernel, unit) in product(VIEWS.items(), KERNELS.items()):
        rows = transform(table)
        prices = [unit * penalty * np.log(len(rows)) for penalty in penalties]
        found = [_cuts(signal, kernel, prices) for signal in (rows.T if by_column else [rows])]
        for penalty, cuts in zip(penalties, zip(*found)):
            if by_column:
                breaks = [Break(0, row, column) for column, own in zip(columns, cuts) for row in own]
                answer = Answer(no_graph, breaks=breaks)
            else:
                answer = Answer(no_graph, break_rows=[(0, row) for row in cuts[0]])
            answers[f"{view}, {kernel}, penalty={penalty}"] = answer
    return at_its_best(answers)


def _cuts(signal: Rows, kernel: str, prices: list[float]) -> list[list[int]]:
    """For each price, the first rows of all stretches but the first. ruptures also lists the end of the last."""
    if len(signal) < 2 * SHORTEST:
        return [[] for _ in prices]
    search = KernelCPD(kernel, min_size=SHORTEST).fit(signal)
    return [search.predict(pen=price)[:-1] for price in prices]
