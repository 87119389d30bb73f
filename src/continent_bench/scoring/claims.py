"""A method's probabilities against the truth, in bins, as columns of runs.csv."""

import numpy as np

from continent_bench.scoring.case import Case

BINS = 5  # of equal width
# For each bin, from the least probable: its ordered pairs, their mean probability, and the share that are true edges.
COLUMNS = [(f"pairs_{k}", f"claimed_{k}", f"observed_{k}") for k in range(1, BINS + 1)]


def calibration(case: Case) -> dict[str, float]:
    if case.probabilities is None or case.truth is None:
        return {}
    is_pair = ~np.eye(len(case.truth), dtype=bool)
    claimed, is_true = case.probabilities[is_pair], case.truth[is_pair]
    bins = np.minimum((claimed * BINS).astype(int), BINS - 1)
    cells: dict[str, float] = {}
    for k in np.unique(bins):
        own = bins == k
        cells |= dict(zip(COLUMNS[k], (int(own.sum()), float(claimed[own].mean()), float(is_true[own].mean()))))
    return cells
