"""What several methods do to their rows first."""

import numpy as np

from continent_bench.answers import Rows

JITTER = 1e-3  # in standard deviations: far below any real noise, and enough to keep a likelihood finite


def standardised(episodes: list[Rows]) -> list[Rows]:
    """On one scale for all episodes, so that no change is hidden and no unit decides anything."""
    rows = np.vstack(episodes)
    return [(own - rows.mean(axis=0)) / rows.std(axis=0) for own in episodes]


def jittered(episodes: list[Rows], seed: int) -> list[Rows]:
    """Standardised, with a trace of noise on any variable that an episode holds still."""
    rng = np.random.default_rng(seed)
    return [
        rows + JITTER * (np.ptp(rows, axis=0) == 0) * rng.standard_normal(rows.shape) for rows in standardised(episodes)
    ]


def shuffled(rows: Rows, seed: int) -> Rows:
    """In a random order, which does not depend on the order in which they came."""
    in_order = rows[np.argsort(rows.sum(axis=1), kind="stable")]
    return np.random.default_rng(seed).permutation(in_order)
