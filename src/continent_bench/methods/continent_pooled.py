"""Our default learner on all rows as one episode: the bar that any use of the episodes must clear."""

from collections.abc import Sequence

import numpy as np

from continent import Continent
from continent_bench.answers import Answer, Rows
from continent_bench.methods._stream import describe, feed, firm_edges, load_kernels

load_kernels(Continent())


def run(episodes: list[Rows], seed: int, *, categorical: Sequence[int] = ()) -> list[Answer]:
    model = Continent(categorical=categorical)
    feed(model, np.vstack(episodes))
    graphs = describe(model.contexts_).graphs
    return [Answer(graphs, firm=firm_edges(model))]
