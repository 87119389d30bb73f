"""RESIT (lingam) on a sample of all rows pooled. Its HSIC test is quadratic in the rows."""

from typing import Literal

import numpy as np

from continent_bench.answers import Graph, Rows
from continent_bench.methods import resit
from continent_bench.methods._rows import shuffled


def run(
    episodes: list[Rows],
    seed: int,
    *,
    regressor: Literal["splines", "forest"] = "splines",
    alpha: float = 0.01,
    max_rows: int = 2000,
) -> Graph:
    """A `max_rows` of 0 takes all rows."""
    sample = shuffled(np.vstack(episodes), seed)[: max_rows or None]
    [answer] = resit.run([sample], seed, regressor=regressor, alpha=alpha)
    return answer.graphs[0]
