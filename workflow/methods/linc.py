"""LINC (Mameche et al., 2023; causalchange), with each episode as a context: EPISODES ANSWERS SETTINGS

The search and the grouping are the library's. A group is scored here, for speed.
"""

import json
import sys
from collections import Counter
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from causalchange import Linc
from causalchange.core.types import DataMode, ScoreType
from causalchange.discovery.context_combination import LINCContextCombination
from causalchange.scoring.base import SCMScore
from causalchange_gam import gam_bits, splines

Group = frozenset[int]  # of episodes
REMEMBERED_COLUMNS = 4096  # all single episodes and pairs of a stream of 20, with room for larger groups


class Grouping(LINCContextCombination):
    """Scores each group of episodes once for each set of parents."""

    def __init__(self, rows: pd.DataFrame, score_type: str, **settings: Any) -> None:
        super().__init__(**settings)
        self.score_type = score_type
        self.values = {
            episode: {name: own[name].to_numpy(float) for name in own} for episode, own in rows.groupby("episode")
        }
        self.splines = lru_cache(REMEMBERED_COLUMNS)(lambda group, name: splines(self.column(group, name)))

    def combine_contexts(self, *, contexts: dict, effect: str, parents: tuple[str, ...], score_ctx: Any) -> Any:
        groups = {episode: frozenset([episode]) for episode in contexts}
        score = lru_cache(None)(partial(self.bits, effect, parents))
        return super().combine_contexts(contexts=groups, effect=effect, parents=parents, score_ctx=score)

    def _score_group(self, group: Group, contexts: dict, score_ctx: Any) -> float:
        return score_ctx(group)

    def column(self, group: Group, name: str) -> np.ndarray:
        return np.concatenate([self.values[episode][name] for episode in sorted(group)])

    def bits(self, effect: str, parents: tuple[str, ...], group: Group) -> float:
        if self.score_type == "gam":
            return gam_bits(self.column(group, effect), [self.splines(group, parent) for parent in parents])
        scorer = SCMScore(DataMode.TAB_CONTEXTS, ScoreType(self.score_type))
        scorer.fit(np.column_stack([self.column(group, name) for name in (effect, *parents)]))
        return scorer.local_score(0, range(1, 1 + len(parents)), ret_full_result=False)


def fit(rows: pd.DataFrame, seed: int, score_type: str = "gam") -> Linc:
    with patch("causalchange.engines.factory.LINCContextCombination", partial(Grouping, rows, score_type)):
        return Linc(score_type=score_type, context_col="episode", seed=seed).fit(rows)


def mechanisms(group_of: dict[int, int]) -> list[int]:
    """By episode: a variable's groups, numbered from the largest, which is the usual mechanism."""
    groups = [group_of[episode] for episode in sorted(group_of)]
    largest_first = [group for group, _ in Counter(groups).most_common()]
    return [largest_first.index(group) for group in groups]


def answer(model: Linc, names: list[str]) -> dict[str, Any]:
    """Episodes that share all their mechanisms are a context. All contexts have the one graph."""
    by_variable = {name: mechanisms(groups) for name, groups in model.linc_labels_.items()}
    usual = [0] * len(next(iter(by_variable.values())))  # for a constant column
    changes = list(zip(*(by_variable.get(name, usual) for name in names)))
    contexts = list(dict.fromkeys(changes))
    labels = [contexts.index(own) for own in changes]
    edges = list(model.graph_.edges)
    return {"graphs": [edges] * len(contexts), "labels": labels, "changes": changes}


def main(episodes: str, answers: str, settings: str) -> None:
    rows = pd.read_csv(episodes)
    names = rows.columns.drop("episode").tolist()
    constant = [name for name in names if rows[name].nunique() == 1]
    model = fit(rows.drop(columns=constant), **json.loads(Path(settings).read_text()))
    Path(answers).write_text(json.dumps([answer(model, names)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
