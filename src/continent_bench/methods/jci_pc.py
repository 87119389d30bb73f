"""JCI-PC (Mooij et al., 2020): PC (causal-learn) on the pooled rows, with the episode as a context variable."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from causallearn.search.ConstraintBased.PC import pc
from causallearn.utils.cit import CIT_Base, register_ci_test
from causallearn.utils.PCUtils.BackgroundKnowledge import BackgroundKnowledge
from scipy.special import fdtrc

from continent_bench.answers import Graph, Rows, from_causal_learn, jointly

LEAST_VARIANCE = 1e-9  # as a share of a variable's own: with less left, the others determine it


class LinearTest(CIT_Base):
    """The F-test of a linear regression. The last column is the episode, and enters as a block of indicators.

    With each indicator as a variable of its own, PC's time would double with every further episode.
    """

    def __init__(self, data: Rows, **options: Any) -> None:
        super().__init__(data, **options)
        self.method = "linear"
        self.episode = data.shape[1] - 1
        indicators = data[:, [-1]] == np.unique(data[:, -1])[1:]  # a full block would be singular
        self.correlations = np.corrcoef(np.hstack([data[:, :-1], indicators]).T)
        self.fit = cache(self._fit)

    def __call__(self, first: int, second: int, given: Iterable[int] | None = None) -> float:
        target, added = sorted((first, second))  # so the episode is never the target
        others = frozenset(() if given is None else given)
        before, rank_before = self.fit(target, others)
        after, rank = self.fit(target, others | {added})
        spent, left = rank - rank_before, self.sample_size - 1 - rank
        if spent < 1 or left < 1:
            return 1.0
        ratio = (max(before - after, 0) / spent) / (after / left)
        return float(fdtrc(spent, left, ratio))

    def _fit(self, target: int, predictors: frozenset[int]) -> tuple[float, int]:
        """The share of the target's variance that is left, and the predictors' rank."""
        columns = sorted(predictors - {self.episode})
        if self.episode in predictors:
            columns += range(self.episode, len(self.correlations))
        shared = self.correlations[columns, target]
        weights, _, rank, _ = np.linalg.lstsq(self.correlations[np.ix_(columns, columns)], shared, LEAST_VARIANCE)
        return max(1 - shared @ weights, LEAST_VARIANCE), int(rank)


register_ci_test("linear", LinearTest)


def run(episodes: list[Rows], seed: int, *, alpha: float = 0.05, depth: int = 5) -> Graph:
    """It conditions on at most `depth` variables, or else a context with 20 children would take hours."""

    def learn(varying: list[Rows]) -> Graph:
        numbers = np.repeat(np.arange(len(varying)), [len(rows) for rows in varying])
        data = np.column_stack([np.vstack(varying), numbers])
        names = [*(f"X{j}" for j in range(data.shape[1] - 1)), "C"]
        knowledge = BackgroundKnowledge().add_forbidden_by_pattern("X", "C")  # no variable causes the context
        found = pc(
            data, alpha, "linear", max_k=depth, background_knowledge=knowledge, node_names=names, show_progress=False
        )
        return from_causal_learn(found.G.graph)[:-1, :-1]

    return jointly(learn, episodes)
