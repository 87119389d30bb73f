"""FLOP on the normal scores of resampled rows. An edge's probability is the share of the resamples that have it."""

import numpy as np

from continent_bench.answers import Answer, Rows
from continent_bench.methods import flop


def run(episodes: list[Rows], seed: int, *, resamples: int = 40, restarts: int = 10) -> Answer:
    """Each takes half of the rows, since repeated rows pass for evidence. An undirected edge counts half each way."""
    rng, rows = np.random.default_rng(seed), np.vstack(episodes)
    halves = (rng.permutation(rows)[: len(rows) // 2] for _ in range(resamples))
    graphs = np.array([flop.run([half], seed, restarts=restarts, normal_scores=True) for half in halves])
    probabilities = (graphs / (1 + graphs.transpose(0, 2, 1))).mean(axis=0)
    is_joined = probabilities + probabilities.T > 1 / 2
    return Answer([is_joined & (probabilities >= probabilities.T)], probabilities=probabilities)
