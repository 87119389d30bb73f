import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pytest

from continent_bench.settings.schema import Experiment
from continent_bench.sources.simulation import random_system
from continent_bench.streams.contexts import simulate


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def make_stream():
    def make(seed=0, d=5, mechanism="osc", noise="gaussian", rows=500, **design):
        rng = np.random.default_rng(seed)
        return simulate(lambda: random_system(d, mechanism, noise, rng), Experiment(rows=rows, **design), rng)

    return make


@pytest.fixture
def chain(rng):
    """Rows of 2 -> 0 -> 1, with a fourth column on its own."""

    def draw(n=1000):
        cause = rng.uniform(-2, 2, n)
        middle = cause**2 + rng.uniform(-0.4, 0.4, n)
        return np.column_stack([middle, np.sin(2 * middle) + rng.uniform(-0.3, 0.3, n), cause, rng.normal(size=n)])

    return draw
