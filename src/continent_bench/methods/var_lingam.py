"""VAR-LiNGAM (Hyvärinen et al., 2010; lingam), pruned by its adaptive lasso and then by a least weight."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from lingam import VARLiNGAM

from continent_bench.answers import Answer, Rows
from continent_bench.methods._series import MARGINS, at_its_best, coarser, one_table, with_links


def run(
    episodes: list[Rows],
    seed: int,
    *,
    lags: int = 3,
    thresholds: Sequence[float] = (0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5),
    steps: Sequence[int] = (1, 4, 8),
) -> Answer:
    """It keeps all `lags`: its own choice by BIC would drop the longest delay where few edges have it."""
    table, columns = one_table(episodes)
    answers = {}
    for step, (view, transform) in product(steps, MARGINS.items()):
        if (rows := coarser(table, step, lags)) is None:
            continue
        model = VARLiNGAM(lags, criterion=None, random_state=seed).fit(transform(rows))
        weights = np.abs(model.adjacency_matrices_).T  # lingam writes [lag, effect, cause]
        for threshold in thresholds:
            name = f"step={step}, {view}, threshold={threshold}"
            answers[name] = with_links(weights > threshold, columns, step, episodes[0].shape[1])
    return at_its_best(answers)
