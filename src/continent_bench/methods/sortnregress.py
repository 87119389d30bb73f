"""A check on the data, after Reisach et al. (2021, 2023): sort by variance or R², and regress on earlier variables."""

from typing import Literal

import numpy as np
from sklearn.linear_model import LassoLarsIC, LinearRegression

from continent_bench.answers import Graph, Rows


def run(episodes: list[Rows], seed: int, *, by: Literal["variance", "r2", "nothing"] = "variance") -> Graph:
    """With `nothing` to go by, the graph is empty."""
    rows = np.vstack(episodes)
    graph = np.zeros((rows.shape[1],) * 2, dtype=bool)
    if by == "nothing":
        return graph
    order = np.argsort(rows.var(axis=0) if by == "variance" else np.linalg.pinv(np.corrcoef(rows.T)).diagonal())
    for k in range(1, len(order)):
        x, y = rows[:, order[:k]], rows[:, order[k]]
        weights = np.abs(LinearRegression().fit(x, y).coef_)  # the adaptive lasso
        graph[order[:k], order[k]] = LassoLarsIC("bic").fit(x * weights, y).coef_ != 0
    return graph
