"""GnIES (Gamella et al., 2022): linear Gaussian, with unknown targets whose noise differs between the episodes.

It names the targets but not the episodes in which they changed, so it reports no changes.
"""

from typing import Literal

import gnies

from continent_bench.answers import Graph, Rows, jointly
from continent_bench.methods._rows import jittered


def run(episodes: list[Rows], seed: int, *, approach: Literal["rank", "greedy"] = "rank") -> Graph:
    def learn(varying: list[Rows]) -> Graph:
        _, matrix, _ = gnies.fit(jittered(varying, seed), approach=approach)
        return matrix != 0

    return jointly(learn, episodes)
