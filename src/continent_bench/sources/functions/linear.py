"""A straight line. With Gaussian noise and no changes, the data leaves some directions open."""

from numpy.random import Generator

from continent_bench.sources.mechanisms import Function


def draw(rng: Generator) -> Function:
    sign = rng.choice([-1, 1])
    return lambda x: sign * x
