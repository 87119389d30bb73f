"""GIES (Hauser and Bühlmann, 2012; gies): a linear Gaussian search that is told each episode's targets."""

from collections.abc import Sequence

import gies
import numpy as np

from continent_bench.answers import Graph, Rows, Unsupported, jointly
from continent_bench.methods._rows import jittered


def run(episodes: list[Rows], seed: int, *, targets: Sequence[Sequence[int]] = ()) -> Graph:
    """The episodes with the same targets are one environment."""
    varying_columns = np.flatnonzero(np.ptp(np.vstack(episodes), axis=0))
    by_episode = [np.flatnonzero(np.isin(varying_columns, own)).tolist() for own in targets or [[]] * len(episodes)]
    distinct = [list(own) for own in dict.fromkeys(map(tuple, by_episode))]
    if set.intersection(*map(set, distinct)):
        raise Unsupported("every variable must be left alone in some episode")

    def learn(varying: list[Rows]) -> Graph:
        paired = list(zip(jittered(varying, seed), by_episode))
        environments = [np.vstack([rows for rows, own in paired if own == shared]) for shared in distinct]
        matrix, _ = gies.fit_bic(environments, distinct)
        return matrix != 0

    return jointly(learn, episodes)
