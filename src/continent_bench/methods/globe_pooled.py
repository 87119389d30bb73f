"""GLOBE on all rows pooled: what a user would try first."""

import numpy as np

from continent.globe import Globe
from continent_bench.answers import Graph, Rows, from_edges

Globe()(np.random.default_rng(0).random((50, 2)))  # load the compiled code before any run is timed


def run(episodes: list[Rows], seed: int, *, knots: int = Globe.knots) -> Graph:
    rows = np.vstack(episodes)
    network = Globe(knots)(rows)
    return from_edges(network.edges, rows.shape[1])
