"""A check on the data, after Reisach et al. (2021, 2023): sort by variance or R², and regress on earlier variables."""

from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LassoLarsIC, LinearRegression

from continent_bench.answers import Graph, Rows, from_edges, pooled


def run(episodes: list[Rows], seed: int, *, by: Literal["variance", "r2", "nothing"] = "variance") -> Graph:
    """With `nothing` to go by, the graph is empty."""
    if by == "nothing":
        return from_edges([], episodes[0].shape[1])
    key = partial(np.var, axis=0) if by == "variance" else _variance_inflation
    return pooled(lambda rows: _regress_in_order(rows, np.argsort(key(rows))), episodes)


def _regress_in_order(rows: Rows, order: NDArray[np.int64]) -> Graph:
    graph = from_edges([], rows.shape[1])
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
