"""A number as a child: the scales on which its parents' curves may add up."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr, ndtri_exp

from continent.core.network import Array, Floats, Indices, Mask
from continent.model.constants import CENSORED, PILED, ROWS_PER_NUMBER, SKEWED, TINY, WILD_SHARE


@dataclass(frozen=True)
class Censoring:
    """Some rows stand for any value in a range: beyond a floor or a cap, or in the cell of a common value."""

    lows: Array  # by row; NaN if its value is exact
    highs: Array
    shares: Floats  # by row: a fixed random share, from which its value is drawn

    def bounds(self) -> tuple[float, float]:
        """The floor and the cap. Each is infinite if there is none."""
        return self.highs[self.lows == -np.inf].max(initial=-np.inf), self.lows[self.highs == np.inf].min(
            initial=np.inf
        )

    def where(self, keep: Mask) -> "Censoring":
        return Censoring(self.lows[keep], self.highs[keep], self.shares[keep])

    def completed(self, values: Floats, means: Floats, sd: float) -> tuple[Floats, float]:
        """With a Gaussian draw from its range for each such row; and the bits that those draws give back."""
        rows = np.flatnonzero(~np.isnan(self.lows))
        lows, highs = (self.lows[rows] - means[rows]) / sd, (self.highs[rows] - means[rows]) / sd
        signs = np.where(lows + highs > 0, -1, 1)  # so that each range lies in the lower tail, which has more digits
        near, far = log_ndtr(np.maximum(signs * lows, signs * highs)), log_ndtr(np.minimum(signs * lows, signs * highs))
        inside = np.maximum(-np.expm1(far - near), TINY)
        deviations = signs * ndtri_exp(near + np.log1p(-inside * np.clip(self.shares[rows], TINY, 1 - TINY)))
        completed = values.copy()
        completed[rows] = means[rows] + sd * deviations
        nats = near + np.log(inside) + deviations**2 / 2 + np.log(sd * np.sqrt(2 * np.pi))
        return completed, float(nats.sum() / np.log(2))


@dataclass(frozen=True)
class Link:
    """A rising function of the variable."""

    values: Floats  # standardised; a gap gets 0
    censoring: Censoring | None


def tamed(column: Array, starts: Indices) -> Array:
    """Wild values are drawn in to a fence. An episode that lies far off as a whole is not wild."""
    lowest, highest = np.inf, -np.inf
    for part in np.split(column, starts[1:-1]):
        if len(distinct := _distinct(part)):
            outer = round(WILD_SHARE * len(distinct))
            low, high = distinct[outer], distinct[-1 - outer]
            lowest, highest = min(lowest, 2 * low - high), max(highest, 2 * high - low)
    return np.clip(column, lowest, highest)


def untied(column: Array, starts: Indices, shares: Floats) -> Array:
    """Each tie is spread over its cell, so that it earns no bits. An episode has its own resolution."""
    pooled, spread = _distinct(column), column.copy()
    if len(pooled) == np.count_nonzero(~np.isnan(column)):
        return spread
    for part, own_shares in zip(np.split(spread, starts[1:-1]), np.split(shares, starts[1:-1])):
        distinct = own if len(own := _distinct(part)) > 1 else pooled
        if len(own) < np.count_nonzero(~np.isnan(part)):
            gaps = np.diff(distinct)
            widths = np.minimum(np.append(gaps[0], gaps), np.append(gaps, gaps[-1]))
            part += np.interp(part, distinct, widths) * (own_shares - 0.5)
    return spread


def links(column: Array, spread: Array, normal_scores: Array, shares: Floats) -> list[Link]:
    """The variable as it is, and its normal scores too if it is skewed, or may be so beyond a floor or a cap.

    Under those, each common value stands for its whole cell, as in an ordered probit.
    """
    observed = ~np.isnan(column)
    distinct, counts = np.unique(column[observed], return_counts=True)
    is_common = counts > max(CENSORED * observed.sum(), ROWS_PER_NUMBER)
    is_piled = is_common & (counts > PILED * counts[1:-1].max(initial=0))
    standard = np.where(observed, spread - spread[observed].mean(), 0) / spread[observed].std()
    found = [_link(standard, column, distinct, is_piled, shares)]
    is_skewed = abs(standard**2 @ standard) > SKEWED * observed.sum()
    if is_skewed or is_piled.any():
        found.append(_link(normal_scores, column, distinct, is_common, shares))
    return found


def _link(scale: Array, column: Array, distinct: Array, is_range: Mask, shares: Floats) -> Link:
    """`is_range` is by distinct value. The ranges of the least and the greatest are open."""
    if not is_range.any():
        return Link(scale.astype(np.float32), None)
    lows, highs = np.full((2, len(scale)), np.nan)
    for value in distinct[is_range]:
        rows = column == value
        lows[rows] = scale[rows].min() if value > distinct[0] else -np.inf
        highs[rows] = scale[rows].max() if value < distinct[-1] else np.inf
    return Link(scale.astype(np.float32), Censoring(lows, highs, shares))


def _distinct(values: Array) -> Array:
    ordered = np.sort(values[~np.isnan(values)])
    return np.append(ordered[:1], ordered[1:][ordered[1:] > ordered[:-1]])
