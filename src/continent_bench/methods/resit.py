"""RESIT (lingam) on each episode alone, with spline regression or the authors' forest."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal
from unittest.mock import patch

import numpy as np
from lingam import RESIT
from sklearn.ensemble import RandomForestRegressor
from sklearn.preprocessing import SplineTransformer, scale

from continent_bench.answers import Answer, Graph, Rows, Unsupported, each_episode
from continent_bench.methods._hsic import hsic_test_gamma
from continent_bench.methods._rows import shuffled

RIDGE = 0.1  # centred splines are collinear, and this keeps their Gram matrix invertible
FOREST_DEPTH = 4  # the authors' choice
LEAST_ROWS = 6  # with fewer, the variance of HSIC is 0
CACHED_COLUMNS = 256  # RESIT regresses on each column many times; this holds all the columns of an episode


class SplineRidge:
    """Additive cubic splines under a light ridge. RESIT predicts only the rows that it has just fitted."""

    def fit(self, x: Rows, y: Rows) -> None:
        features = np.hstack([_splines(column.tobytes()) for column in x.T])
        gram = features.T @ features + RIDGE * np.eye(features.shape[1])
        weights = np.linalg.solve(gram, features.T @ y)
        self.fitted = y.mean() + features @ weights

    def predict(self, x: Rows) -> Rows:
        return self.fitted


@lru_cache(maxsize=CACHED_COLUMNS)
def _splines(column: bytes) -> Rows:
    x = np.frombuffer(column)[:, None]
    knots = round(len(x) ** (1 / 3))
    features = SplineTransformer(n_knots=knots).fit_transform(x)
    return features - features.mean(axis=0)


def run(
    episodes: list[Rows], seed: int, *, regressor: Literal["splines", "forest"] = "splines", alpha: float = 0.01
) -> Iterator[Answer]:
    def learn(rows: Rows) -> Graph:
        if len(rows) < LEAST_ROWS:
            raise Unsupported(f"its test of independence needs {LEAST_ROWS} rows")
        mixed = shuffled(rows, seed)  # lingam takes its kernel's width from the first 100 rows
        if regressor == "splines":
            model = SplineRidge()
        else:
            model = RandomForestRegressor(max_depth=FOREST_DEPTH, random_state=seed)
        with patch("lingam.resit.hsic_test_gamma", hsic_test_gamma):
            found = RESIT(model, alpha=alpha).fit(scale(mixed))
        return found.adjacency_matrix_.T != 0  # lingam writes [effect, cause]

    return each_episode(learn, episodes)
