"""Feed a stream to a Continent model, and report on it in the benchmark's terms."""

from collections.abc import Callable

import numpy as np

from continent import Context, Continent
from continent_bench.answers import Answer, Rows, from_edges


def describe(
    contexts: list[Context], episode: int | None = None, assign: Callable[[Rows], int] | None = None
) -> Answer:
    label = {e: k for k, context in enumerate(contexts) for e in context.episodes}
    graphs = [from_edges(list(context.graph.edges), len(context.graph)) for context in contexts]
    return Answer(graphs, episode, labels=[label[e] for e in range(len(label))], assign=assign)


def load_kernels(model: Continent) -> None:
    """Run a toy stream at import, so that no timed run pays for loading compiled code."""
    x, noise = np.random.default_rng(0).standard_normal((2, 600))
    rows = np.column_stack([np.sort(x), np.sort(x) ** 2 + noise])
    model.fit([rows[:200], rows[400:], rows[:200:2]]).predict(rows)
