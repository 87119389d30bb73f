"""A monotone curve with one gentle bend. A straight line explains about 95% of its variance."""

import numpy as np
from numpy.random import Generator

from continent_bench.sources.mechanisms import Function

BENDS = (0.4, 0.8)  # far out, the slopes are 1 - bend and 1 + bend, so below 1 the curve is monotone
KNEE_BOUND = 0.5  # keeps the bend amid the data


def draw(rng: Generator) -> Function:
    sign, side = rng.choice([-1, 1], 2)
    bend = side * rng.uniform(*BENDS)
    knee = rng.uniform(-KNEE_BOUND, KNEE_BOUND)
    return lambda x: sign * (x + bend * np.hypot(1, x - knee))
