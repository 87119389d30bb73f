"""LINC (Mameche et al., 2023; causalchange), with each episode as a context: EPISODES ANSWERS SETTINGS

The search and the grouping are the library's. docs/methods.md says why the scoring of a group is done here.
"""

import json
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from causalchange import Linc
from causalchange.core.types import DataMode, ScoreType
from causalchange.discovery.context_combination import LINCContextCombination
from causalchange.scoring.base import SCMScore
from scipy.interpolate import BSpline

Score = Callable[[np.ndarray], float]  # the bits of a table's first column, given the others

# The defaults of the library's `gam` score.
KNOTS = 10
DEGREE = 3
RIDGE = 1.0
LEAST_VARIANCE = 1e-30

QUANTILES = np.linspace(0, 1, KNOTS)
OUTER_STEPS = np.arange(1, DEGREE + 1)
SPLINES = np.eye(KNOTS + DEGREE - 1)[:, :-1]  # without the last, as all together are the intercept


def gam_bits(table: np.ndarray) -> float:
    """The library's `gam` score, without its pipeline and its n by n hat matrix."""
    n = len(table)
    residuals = table[:, 0] - table[:, 0].mean()
    parameters = 1.0
    if table.shape[1] > 1:
        features = np.hstack([splines(column) for column in table.T[1:]])
        features -= features.mean(axis=0)
        gram = features.T @ features
        inverse = np.linalg.inv(gram + RIDGE * np.eye(len(gram)))
        weights = inverse @ (residuals @ features)
        residuals = residuals - features @ weights
        parameters += np.vdot(inverse, gram)  # the hat matrix's trace
    variance = max(residuals @ residuals / n, LEAST_VARIANCE)
    data_bits = n * np.log2(2 * np.pi * np.e * variance) / 2
    return float(data_bits + parameters * np.log2(n) / 2)


def splines(column: np.ndarray) -> np.ndarray:
    """As scikit-learn's SplineTransformer makes them, with knots at the quantiles."""
    places = QUANTILES * (len(column) - 1)
    inner = np.interp(places, np.arange(len(column)), np.sort(column))
    below = inner[0] - (inner[1] - inner[0]) * OUTER_STEPS[::-1]
    above = inner[-1] + (inner[-1] - inner[-2]) * OUTER_STEPS
    knots = np.concatenate([below, inner, above])
    return BSpline.construct_fast(knots, SPLINES, DEGREE)(column)


def library_bits(score_type: str, table: np.ndarray) -> float:
    scorer = SCMScore(DataMode.TAB_CONTEXTS, ScoreType(score_type))
    scorer.fit(table)
    return scorer.local_score(0, range(1, table.shape[1]), ret_full_result=False)


class Grouping(LINCContextCombination):
    """Scores each group of episodes once, and on its own rows."""

    def __init__(self, bits: Score, **settings: Any) -> None:
        super().__init__(**settings)
        self.bits = bits
        self.known: dict[frozenset[int], float] = {}

    def combine_contexts(self, *, contexts: dict, effect: str, parents: tuple[str, ...], score_ctx: Score) -> Any:
        self.known = {}
        tables = {episode: rows[[effect, *parents]].to_numpy(float) for episode, rows in contexts.items()}
        return super().combine_contexts(contexts=tables, effect=effect, parents=parents, score_ctx=self.bits)

    def _score_group(self, group: frozenset[int], contexts: dict, score_ctx: Score) -> float:
        if group not in self.known:
            self.known[group] = score_ctx(np.vstack([contexts[episode] for episode in sorted(group)]))
        return self.known[group]


def fit(rows: pd.DataFrame, seed: int, score_type: str = "gam") -> Linc:
    bits = gam_bits if score_type == "gam" else partial(library_bits, score_type)
    with patch("causalchange.engines.factory.LINCContextCombination", partial(Grouping, bits)):
        return Linc(score_type=score_type, context_col="episode", seed=seed).fit(rows)


def mechanisms(group_of: dict[int, int]) -> list[int]:
    """By episode: a variable's groups, numbered from the largest, which is the usual mechanism."""
    groups = [group_of[episode] for episode in sorted(group_of)]
    largest_first = [group for group, _ in Counter(groups).most_common()]
    return [largest_first.index(group) for group in groups]


def answer(model: Linc, names: list[str]) -> dict[str, Any]:
    """Episodes that share all their mechanisms are a context. All contexts have the one graph."""
    changes = list(zip(*(mechanisms(model.linc_labels_[name]) for name in names)))
    contexts = list(dict.fromkeys(changes))
    labels = [contexts.index(own) for own in changes]
    edges = list(model.graph_.edges)
    return {"graphs": [edges] * len(contexts), "labels": labels, "changes": changes}


def main(episodes: str, answers: str, settings: str) -> None:
    rows = pd.read_csv(episodes)
    model = fit(rows, **json.loads(Path(settings).read_text()))
    names = rows.columns.drop("episode").tolist()
    Path(answers).write_text(json.dumps([answer(model, names)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
