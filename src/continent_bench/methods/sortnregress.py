"""A check on the data, after Reisach et al. (2021, 2023): sort by variance or R², and regress on earlier variables."""

from typing import Literal

import numpy as np
from sklearn.linear_model import LassoLarsIC, LinearRegression

from continent_bench.answers import Graph, Rows, from_edges


def run(episodes: list[Rows], seed: int, *, by: Literal["variance", "r2", "nothing"] = "variance") -> Graph:
    """With `nothing` to go by, the graph is empty."""
    rows = np.vstack(episodes)
    graph = from_edges([], rows.shape[1])
    if by == "nothing":
        return graph
    key = rows.var(axis=0) if by == "variance" else _variance_inflation(rows)
    order = np.argsort(key)
    for k in range(1, len(order)):
        earlier, effect = order[:k], order[k]
        graph[earlier, effect] = _adaptive_lasso(rows[:, earlier], rows[:, effect]) != 0
    return graph


def _variance_inflation(rows: Rows) -> Rows:
    """1 / (1 - R²) of each variable given all others, which sorts as R² does."""
    correlations = np.corrcoef(rows.T)
    return np.linalg.pinv(correlations).diagonal().astype(float)


def _adaptive_lasso(x: Rows, y: Rows) -> Rows:
    weights = np.abs(LinearRegression().fit(x, y).coef_)
    return LassoLarsIC("bic").fit(x * weights, y).coef_
