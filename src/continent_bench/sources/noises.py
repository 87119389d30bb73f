"""The noises of simulated systems. Each has variance 1."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Rows

STUDENT_FREEDOM = 3  # the heaviest tails that have a variance


def _gaussian(rng: Generator, n: int) -> Rows:
    return rng.standard_normal(n)


def _uniform(rng: Generator, n: int) -> Rows:
    half_width = np.sqrt(3)  # the variance is a third of its square
    return rng.uniform(-half_width, half_width, n)


def _student(rng: Generator, n: int) -> Rows:
    variance = STUDENT_FREEDOM / (STUDENT_FREEDOM - 2)
    return rng.standard_t(STUDENT_FREEDOM, n) / np.sqrt(variance)


NOISES: dict[str, Callable[[Generator, int], Rows]] = {
    "gaussian": _gaussian,
    "uniform": _uniform,
    "student": _student,
}


def autocorrelated(shocks: Rows, correlation: float) -> Rows:
    """An autoregression of order one. It has the shocks' variance from its first value on."""
    if correlation == 0:
        return shocks
    shock_weight = np.sqrt(1 - correlation**2)
    series = shocks.tolist()
    for t in range(1, len(series)):
        series[t] = correlation * series[t - 1] + shock_weight * series[t]
    return np.array(series)
