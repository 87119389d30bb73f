"""A toy stream that our methods run at import, so that no timed run pays for compiling code, or for loading it."""

import numpy as np

from continent_bench.answers import Rows

TOY_ROWS = 200  # per episode
TOY_AUTOCORRELATION = 0.8


def toy_stream() -> list[Rows]:
    """It has selection, a mechanism that departs, autocorrelated noise, a column with ties, and gaps."""
    x, shocks, noise = np.random.default_rng(0).standard_normal((3, 3, TOY_ROWS))
    low, _, high = np.sort(x, axis=None).reshape(x.shape)
    causes = [low, high, x[0]]  # so that episodes are compared both where they overlap and where they do not
    episodes = []
    for cause, own_shocks, own_noise, scale in zip(causes, shocks, noise, (0.1, 0.1, 0.5)):
        series = np.convolve(own_shocks, TOY_AUTOCORRELATION ** np.arange(20), "same")
        capped = np.maximum(cause + own_noise / 2, 0)
        episodes.append(np.column_stack([cause, 3 * cause**2 + scale * series, capped, series[::-1]]))
    episodes[1][::20, 2] = np.nan
    return episodes
