"""A polynomial, flat in the far tails."""

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Rows
from continent_bench.sources.functions._coefficients import draw_coefficients
from continent_bench.sources.mechanisms import Function

DEGREES = (2, 3)
FLAT_BEYOND = 2.5  # standard deviations; without a bound, deep chains of polynomials explode


def draw(rng: Generator) -> Function:
    degree = int(rng.integers(min(DEGREES), max(DEGREES) + 1))
    coefficients = np.r_[0, draw_coefficients(rng, degree)]  # no constant term

    def function(x: Rows) -> Rows:
        bounded = np.clip(x / FLAT_BEYOND, -1, 1)
        return np.polynomial.legendre.legval(bounded, coefficients).astype(float)

    return function
