"""JCI-PC (Mooij et al., 2020): PC (causal-learn) on the pooled rows, with the episodes as context variables."""

import numpy as np
from causallearn.search.ConstraintBased.PC import pc
from causallearn.utils.PCUtils.BackgroundKnowledge import BackgroundKnowledge

from continent_bench.answers import Graph, Rows, from_causal_learn


def run(episodes: list[Rows], seed: int, *, alpha: float = 0.05) -> Graph:
    d = episodes[0].shape[1]
    one_hot = np.repeat(np.eye(len(episodes)), [len(rows) for rows in episodes], axis=0)
    data = np.hstack([np.vstack(episodes), one_hot[:, 1:]])  # a full block of indicators would be singular
    names = [f"X{i}" for i in range(d)] + [f"C{k}" for k in range(1, len(episodes))]
    knowledge = BackgroundKnowledge().add_forbidden_by_pattern("X", "C")  # no variable causes a context
    found = pc(data, alpha, background_knowledge=knowledge, node_names=names, show_progress=False)
    return from_causal_learn(found.G.graph)[:d, :d]
