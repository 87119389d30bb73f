"""CD-NOD (Huang et al., 2020; causal-learn): PC on the pooled rows, with the episode's number as a surrogate."""

from contextlib import redirect_stderr
from io import StringIO

import numpy as np
from causallearn.search.ConstraintBased.CDNOD import cdnod
from causallearn.search.ConstraintBased.PC import pc

from continent_bench.answers import Graph, Rows, from_causal_learn, jointly


def run(episodes: list[Rows], seed: int, *, alpha: float = 0.05, test: str = "fisherz", max_rows: int = 0) -> Graph:
    def learn(varying: list[Rows]) -> Graph:
        rows = np.vstack(varying)
        shuffled = np.random.default_rng(seed).permutation(len(rows))
        kept = shuffled[: max_rows or None]  # a kernel test needs few rows
        if len(varying) == 1:  # the surrogate would be constant
            return from_causal_learn(pc(rows[kept], alpha, test, show_progress=False).G.graph)
        lengths = [len(episode) for episode in varying]
        surrogate = np.repeat(np.arange(len(varying), dtype=float), lengths)[:, None]
        with redirect_stderr(StringIO()):  # its progress bars have no switch
            found = cdnod(rows[kept], surrogate[kept], alpha, test)
        return from_causal_learn(found.G.graph)[:-1, :-1]  # without the surrogate

    return jointly(learn, episodes)
