"""One method against the others. A lead is a mean difference on the same runs, under one protocol for both sides."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

from continent_bench.figures.cells import Cell, interval
from continent_bench.figures.means import SHARED, Estimate, holm, mean_of, metric_named
from continent_bench.figures.results import RUN

LEVEL = 0.05
ROUNDING = 1e-9  # a smaller lead is none
PRECISION = 1e-5  # of a score in runs.csv, relative to its size: a smaller spread is none
DIGITS = 2  # after the point, unless a lead needs more
WIN, TIE, LOSS = "win", "tie", "loss"
RULE = (
    "A lead has its paired 95% interval. It is a loss if that lies below 0, a win if it holds at the 5% level after"
    " Holm's correction for all rivals in that comparison, and else a tie. There is no interval if the runs are fewer"
    " than three, share their rows, or all differ by the same amount: then the scores alone decide."
)


class Lead(NamedTuple):
    """Of one method over another. The two scores are their means on the runs that they share."""

    other: str
    protocol: str
    runs: int
    score: float
    other_score: float
    lead: float
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan
    p_holm: float = np.nan

    @property
    def is_tested(self) -> bool:
        return not np.isnan(self.p)

    @property
    def verdict(self) -> str:
        """The one rule of all tables. Only a win has to survive the correction, which so hides no loss."""
        if self.lead <= -ROUNDING and not self.p > LEVEL:
            return LOSS
        if self.lead >= ROUNDING and not self.p_holm > LEVEL:
            return WIN
        return TIE

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.lead, self.low, self.high)

    @property
    def text(self) -> str:
        """With the digits that show the interval's width and, unless it is a tie, that it stays clear of 0."""
        to_show = [self.high - self.low, *(map(abs, self.estimate) if self.verdict != TIE else [])]
        digits = max([DIGITS, *(-math.floor(math.log10(size)) for size in to_show if size > 0)])
        return f"{self.estimate:+z.{digits}f}"

    @property
    def scores(self) -> str:
        return f"{self.score:.2f} against {self.other_score:.2f}"

    @property
    def cell(self) -> Cell:
        return interval(self.estimate, str(self)).remarked("", runs=self.runs, verdict=self.verdict)

    def __str__(self) -> str:
        return self.text if self.verdict == WIN else f"{self.text} {self.verdict}"


def leads_of(focus: str, rows: pd.DataFrame, metric: str, protocol: str, sign: int = 1) -> list[Lead]:
    """Over each other method that shares a scored run with it, as one family of tests. A run has a row per method."""
    runs = list(zip(*(rows[column].tolist() for column in RUN)))
    scores: dict[str, dict[tuple, float]] = defaultdict(dict)
    for run, method, score in zip(runs, rows.method.tolist(), rows[metric].tolist()):
        scores[method][run] = score
    own = scores.pop(focus, {})
    is_own = (rows.method == focus).to_numpy()
    weights = np.nan_to_num(rows.weight.to_numpy(dtype=float)[is_own], nan=1.0)
    shared = rows[SHARED].to_numpy()[is_own]

    found = []
    for other, theirs in scores.items():
        pairs = np.array([(score, theirs.get(run, np.nan)) for run, score in own.items()], dtype=float).reshape(-1, 2)
        known = ~np.isnan(pairs).any(axis=1) & (weights > 0)
        if known.any():
            measured = _measured(pairs[known], weights[known], shared[known], metric, sign)
            found.append(Lead(other, protocol, int(known.sum()), *measured))
    return corrected(found)


def corrected(leads: list[Lead]) -> list[Lead]:
    """As one family of tests."""
    return [each._replace(p_holm=p) for each, p in zip(leads, holm([each.p for each in leads]))]


def _measured(pairs: np.ndarray, weights: np.ndarray, shared: np.ndarray, metric: str, sign: int) -> list[float]:
    """The numbers of a Lead, from `score` on, as far as there are any."""
    scores = np.array([np.average(side, weights=weights) for side in pairs.T])
    mean = mean_of(sign * (pairs[:, 0] - pairs[:, 1]), weights, shared)
    if mean.standard_error <= PRECISION * abs(scores).max():  # no spread, and so no t-test
        return [*scores, mean.value, np.nan, np.nan, 1.0 if abs(mean.value) < ROUNDING else np.nan]
    widest = metric_named(metric).most - metric_named(metric).least
    return [*scores, *mean.within(-widest, widest), mean.p_value]
