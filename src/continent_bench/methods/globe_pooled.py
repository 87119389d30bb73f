"""GLOBE on all rows pooled: what a user would try first."""

import numpy as np

from continent_bench.answers import Graph, Rows
from continent_bench.methods import globe


def run(episodes: list[Rows], seed: int, *, knots: int = globe.Globe.knots) -> Graph:
    return next(globe.run([np.vstack(episodes)], seed, knots=knots)).graphs[0]
