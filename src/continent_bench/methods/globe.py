"""GLOBE on each episode alone."""

from collections.abc import Iterator

import numpy as np

from continent.paper.globe import Globe
from continent_bench.answers import Answer, Graph, Rows, each_episode, from_edges

Globe()(np.random.default_rng(0).random((50, 2)))  # load the compiled code before any run is timed


def run(episodes: list[Rows], seed: int, *, knots: int = Globe.knots) -> Iterator[Answer]:
    def learn(rows: Rows) -> Graph:
        network = Globe(knots)(rows)
        return from_edges(network.edges, rows.shape[1])

    return each_episode(learn, episodes)
