"""CD-NOD (Huang et al., 2020; causal-learn): PC on the pooled rows, with the episode's number as a surrogate."""

from contextlib import redirect_stderr
from io import StringIO

import numpy as np
from causallearn.search.ConstraintBased.CDNOD import cdnod

from continent_bench.answers import Graph, Rows, from_causal_learn


def run(episodes: list[Rows], seed: int, *, alpha: float = 0.05, test: str = "fisherz", max_rows: int = 0) -> Graph:
    rows = np.vstack(episodes)
    lengths = [len(episode) for episode in episodes]
    surrogate = np.repeat(np.arange(len(episodes), dtype=float), lengths)[:, None]
    shuffled = np.random.default_rng(seed).permutation(len(rows))
    kept = shuffled[: max_rows or None]  # a kernel test needs few rows
    with redirect_stderr(StringIO()):  # its progress bars have no switch
        found = cdnod(rows[kept], surrogate[kept], alpha, test)
    return from_causal_learn(found.G.graph)[:-1, :-1]  # without the surrogate
