"""The random functions and the noises of simulated systems. A function's argument has variance 1."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Rows

Function = Callable[[Rows], Rows]

COEFFICIENT_SIZES = (0.5, 1)  # away from 0, so that every term shows
DEGREES = (2, 3)
FLAT_BEYOND = 2.5  # standard deviations; without a bound, deep chains of polynomials explode
FREQUENCIES = (1, 2.5)  # from half a wave to two within two standard deviations of the mean
KINK_BOUND = 0.8  # keeps the kink amid the data, and the tilt below 1, so that the two arms slope opposite ways
STUDENT_FREEDOM = 3  # the heaviest tails that have a variance


def _coefficients(rng: Generator, count: int) -> Rows:
    sizes = rng.uniform(*COEFFICIENT_SIZES, count)
    signs = rng.choice([-1, 1], count)
    return sizes * signs


def polynomial(rng: Generator) -> Function:
    degree = int(rng.integers(min(DEGREES), max(DEGREES) + 1))
    coefficients = np.r_[0, _coefficients(rng, degree)]  # no constant term

    def function(x: Rows) -> Rows:
        bounded = np.clip(x / FLAT_BEYOND, -1, 1)
        return np.polynomial.legendre.legval(bounded, coefficients).astype(float)

    return function


def oscillating(rng: Generator) -> Function:
    sine_weight, cosine_weight = _coefficients(rng, 2)
    sine_frequency, cosine_frequency = rng.uniform(*FREQUENCIES, 2)
    return lambda x: sine_weight * np.sin(sine_frequency * x) + cosine_weight * np.cos(cosine_frequency * x)


def kinked(rng: Generator) -> Function:
    kink, tilt = rng.uniform(-KINK_BOUND, KINK_BOUND, 2)
    sign = rng.choice([-1, 1])
    return lambda x: sign * np.abs(x - kink) + tilt * x


def linear(rng: Generator) -> Function:
    sign = rng.choice([-1, 1])
    return lambda x: sign * x


MECHANISMS: dict[str, Callable[[Generator], Function]] = {
    "poly": polynomial,
    "osc": oscillating,
    "kinked": kinked,
    "linear": linear,
}


def _gaussian(rng: Generator, n: int) -> Rows:
    return rng.standard_normal(n)


def _uniform(rng: Generator, n: int) -> Rows:
    half_width = np.sqrt(3)  # the variance is a third of its square
    return rng.uniform(-half_width, half_width, n)


def _student(rng: Generator, n: int) -> Rows:
    variance = STUDENT_FREEDOM / (STUDENT_FREEDOM - 2)
    return rng.standard_t(STUDENT_FREEDOM, n) / np.sqrt(variance)


NOISES: dict[str, Callable[[Generator, int], Rows]] = {  # each has variance 1
    "gaussian": _gaussian,
    "uniform": _uniform,
    "student": _student,
}
