"""Our default learner on all rows as one episode: the bar that any use of the episodes must clear."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from continent import Continent
from continent_bench.answers import Answer, Rows
from continent_bench.methods._rows import shuffled
from continent_bench.methods._stream import describe, feed, firm_edges, load_kernels

load_kernels(Continent())


def run(episodes: list[Rows], seed: int, *, categorical: Sequence[int] = ()) -> list[Answer]:
    """Stacked slices pass for a series, and shuffling destroys a true one. So it gets both orders."""

    def learn(rows: Rows) -> Answer:
        model = Continent(categorical=categorical)
        feed(model, rows)
        return Answer(describe(model.contexts_).graphs, firm=firm_edges(model))

    stacked = np.vstack(episodes)
    if len(episodes) == 1:
        return [learn(stacked)]
    return [replace(learn(shuffled(stacked, seed)), alternatives={"stacked": learn(stacked)})]
