"""GLOBE on all rows pooled: what a user would try first."""

import numpy as np

from continent.paper.globe import Globe
from continent_bench.answers import Graph, Rows, from_edges, pooled

Globe()(np.random.default_rng(0).random((50, 2)))  # load the compiled code before any run is timed


def run(episodes: list[Rows], seed: int, *, knots: int = Globe.knots) -> Graph:
    return pooled(lambda rows: from_edges(Globe(knots)(rows).edges, rows.shape[1]), episodes)
