"""The random coefficients that several mechanisms use."""

from numpy.random import Generator

from continent_bench.answers import Rows

COEFFICIENT_SIZES = (0.5, 1)  # away from 0, so that every term shows


def draw_coefficients(rng: Generator, count: int) -> Rows:
    sizes = rng.uniform(*COEFFICIENT_SIZES, count)
    signs = rng.choice([-1, 1], count)
    return sizes * signs
