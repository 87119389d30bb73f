"""A sine plus a cosine."""

import numpy as np
from numpy.random import Generator

from continent_bench.sources.functions._coefficients import draw_coefficients
from continent_bench.sources.mechanisms import Function

FREQUENCIES = (1, 2.5)  # from half a wave to two within two standard deviations of the mean


def draw(rng: Generator) -> Function:
    sine_weight, cosine_weight = draw_coefficients(rng, 2)
    sine_frequency, cosine_frequency = rng.uniform(*FREQUENCIES, 2)
    return lambda x: sine_weight * np.sin(sine_frequency * x) + cosine_weight * np.cos(cosine_frequency * x)
