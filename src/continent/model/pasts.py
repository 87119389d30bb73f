"""Which earlier values are worth a column: a variable's own, or another's as a delayed cause.

All lags up to a horizon are tried here, with a few curves each and on a sample of the rows. The score then chooses
among those that promise something.
"""

from typing import NamedTuple

import numpy as np

from continent.core.network import Floats, Indices
from continent.core.tuning import TUNING
from continent.data.panel import Past
from continent.model import regression
from continent.model.score import Score
from continent.model.table import Table


def likely_pasts(score: Score, lags: int | None) -> list[list[Past]]:
    """By variable. With `lags`, no delay is longer; a variable's own past may be."""
    table = score.table
    horizon = _horizon(table, lags) if table.panel.is_in_time else 0
    if not horizon or not (table.layout.is_series or lags or _follow_each_other(table, horizon)):
        return [[] for _ in range(table.d)]
    tried = _Tried.of(table, horizon)
    longest = horizon if lags is None else lags
    is_timeless = table.traits | table.cycles
    has_past = (tried.lags == 0) | ~is_timeless[tried.causes]

    def of_node(node: int) -> list[Past]:
        allowed = np.where(tried.causes == node, tried.lags > 0, tried.lags <= longest) & has_past
        price = TUNING.promising * (score.term_prices[node] - score.settings.min_change * (score.rows[node] - tried.n))
        chosen = {*tried.paying(node, allowed, price), *tried.paying(node, allowed & (tried.lags > 0), price)}
        return sorted((int(tried.causes[k]), int(tried.lags[k])) for k in chosen if tried.lags[k])

    return [[] if is_timeless[node] else of_node(node) for node in range(table.d)]


def _horizon(table: Table, lags: int | None) -> int:
    """Many rows must have that much past. It is shorter the more variables there are, but no less than `lags`."""
    depth = int(np.median(table.panel.depth))
    quick = max(TUNING.tried_pasts // table.d, TUNING.least_horizon)
    affordable = min(quick, TUNING.most_pasts // table.d, TUNING.longest_horizon)
    in_short_runs = min(depth, TUNING.least_horizon, int(np.sort(table.panel.depth)[::-1][: TUNING.episode_rows].min()))
    return max(min(affordable, max(depth // TUNING.rows_per_number, in_short_runs)), min(lags or 0, depth))


def _follow_each_other(table: Table, horizon: int) -> bool:
    """Rows with no autocorrelation are a series too, if one variable goes with an earlier value of another."""
    lines = np.array([table.layout.centred(table.columns[first]) for first in table.first])
    lines = lines.clip(-TUNING.factor_bound, TUNING.factor_bound)[:, : TUNING.rows_per_number * TUNING.sample_rows]
    lines /= np.maximum(np.linalg.norm(lines, axis=1, keepdims=True), 1)
    strongest = max(np.abs(lines[:, lag:] @ lines[:, :-lag].T).max() for lag in range(1, horizon + 1))
    return bool(strongest > max(TUNING.series, TUNING.chance / np.sqrt(lines.shape[1])))


class _Tried(NamedTuple):
    """A term for each variable at each lag from 0 on."""

    gram: Floats
    causes: Indices  # by term
    lags: Indices
    first: Indices
    sizes: Indices
    targets: list[Indices]  # by variable
    n: int

    @classmethod
    def of(cls, table: Table, horizon: int) -> "_Tried":
        has_past = table.panel.depth >= horizon
        chances = np.random.default_rng(0).random(table.n)  # every k-th row may be from the same hour
        keep = has_past & (chances < TUNING.sample_rows / has_past.sum())
        rows = np.flatnonzero(keep)

        sizes = np.minimum(table.sizes, np.clip(TUNING.most_pasts // (table.d * horizon), 1, TUNING.tried_curves))
        curves = table.columns[regression.columns_of(table.first, sizes, table.first[:0])]
        targets = [table.targets(node, max(len(own.links) - 1, 0)) for node, own in enumerate(table.variables)]
        lagged = [curves[:, rows - lag] for lag in range(horizon + 1)]
        columns = np.vstack([*lagged, table.columns[np.concatenate(targets)][:, rows]])
        gram = table.layout.where(keep).gram(columns, "units" if table.layout.has_units else "within")

        sizes, ends = np.tile(sizes, horizon + 1), np.cumsum([len(own) for own in targets])
        lags, causes = np.divmod(np.arange(len(sizes)), table.d)
        places = np.split(sizes.sum() + np.arange(ends[-1]), ends[:-1])
        return cls(gram, causes, lags, np.cumsum(sizes) - sizes, sizes, places, len(rows))

    def paying(self, node: int, allowed: np.ndarray, price: float) -> list[int]:
        """Forward selection, and then pruning. A variable's own last value comes first, and costs nothing."""
        own_last = (self.causes == node) & (self.lags == 1)
        chosen, others = np.flatnonzero(allowed & own_last).tolist(), np.flatnonzero(allowed & ~own_last).tolist()
        while others and len(chosen) < TUNING.pasts_of_one:
            terms = np.array(chosen + others)
            own = self.first[terms], self.sizes[terms], len(chosen), self.targets[node]
            gains = regression.gains(self.gram, *own, self.n) / (1 + self.lags[others] / TUNING.doubling_lag)
            if gains.max() <= price:
                break
            chosen.append(others.pop(int(gains.argmax())))
        terms = np.array(chosen, dtype=np.int64)
        prices = np.where(own_last[terms], 0.0, price * (1 + self.lags[terms] / TUNING.doubling_lag))
        kept = regression.fitted(self.gram, self.first[terms], self.sizes[terms], self.targets[node], self.n, prices)[0]
        return terms[kept > 0].tolist()
