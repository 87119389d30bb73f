"""A tilted absolute value."""

import numpy as np
from numpy.random import Generator

from continent_bench.sources.mechanisms import Function

KINK_BOUND = 0.8  # keeps the kink amid the data, and the tilt below 1, so that the two arms slope opposite ways


def draw(rng: Generator) -> Function:
    kink, tilt = rng.uniform(-KINK_BOUND, KINK_BOUND, 2)
    sign = rng.choice([-1, 1])
    return lambda x: sign * np.abs(x - kink) + tilt * x
