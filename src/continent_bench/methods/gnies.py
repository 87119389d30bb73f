"""GnIES (Gamella et al., 2022): linear Gaussian, with unknown targets whose noise differs between the episodes.

It names the targets but not the episodes in which they changed, so it reports no changes.
"""

from typing import Literal

import gnies
import numpy as np
from numpy.random import Generator
from sklearn.preprocessing import scale

from continent_bench.answers import Graph, Rows, from_edges

JITTER = 1e-3  # in standard deviations: far below any real noise, and enough to keep a likelihood finite


def run(episodes: list[Rows], seed: int, *, approach: Literal["rank", "greedy"] = "rank") -> Graph:
    rows = np.vstack(episodes)
    varying = np.flatnonzero(np.ptp(rows, axis=0))
    standardised = scale(rows[:, varying])  # or else the units would decide the ranking of the targets
    ends = np.cumsum([len(episode) for episode in episodes])
    rng = np.random.default_rng(seed)
    environments = [_without_constants(part, rng) for part in np.split(standardised, ends[:-1])]

    _, matrix, _ = gnies.fit(environments, approach=approach)
    graph = from_edges([], rows.shape[1])
    graph[np.ix_(varying, varying)] = matrix != 0
    return graph


def _without_constants(rows: Rows, rng: Generator) -> Rows:
    """A variable that an episode holds still would have an infinite likelihood there."""
    is_constant = np.ptp(rows, axis=0) == 0
    return rows + JITTER * is_constant * rng.standard_normal(rows.shape)
