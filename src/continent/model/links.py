"""A number as a child: the scales on which its parents' curves may add up."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_ndtr, ndtri_exp

from continent.core.network import Array, Floats, Indices, Mask
from continent.model.constants import CENSORED, PILED, ROWS_PER_NUMBER, SKEWED, TINY, WILD_SHARE


@dataclass(frozen=True)
class Censoring:
    """Rows on a floor or a cap stand for any value beyond it."""

    sides: Indices  # by row: -1 on the floor, 1 on the cap, and else 0
    floor: float
    cap: float
    shares: Floats  # by row: a fixed random share, from which its value is drawn

    def where(self, keep: Mask) -> "Censoring":
        return replace(self, sides=self.sides[keep], shares=self.shares[keep])

    def completed(self, values: Floats, means: Floats, sd: float) -> tuple[Floats, float]:
        """With a Gaussian draw from beyond the bound for each such row; and the bits that those draws give back."""
        rows = np.flatnonzero(self.sides)
        sides = self.sides[rows]
        log_chances = log_ndtr(sides * (means[rows] - np.where(sides < 0, self.floor, self.cap)) / sd)
        deviations = -sides * ndtri_exp(log_chances + np.log(np.maximum(self.shares[rows], TINY)))
        completed = values.copy()
        completed[rows] = means[rows] + sd * deviations
        nats = log_chances + deviations**2 / 2 + np.log(sd * np.sqrt(2 * np.pi))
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
    """The variable as it is, and its normal scores too if it is skewed, or may be so beyond a floor or a cap."""
    observed = ~np.isnan(column)
    sides = np.zeros(len(column), dtype=np.int64)
    distinct, counts = np.unique(column[observed], return_counts=True)
    least = max(CENSORED * observed.sum(), ROWS_PER_NUMBER, PILED * counts[1:-1].max(initial=0))
    for side, end in ((-1, 0), (1, -1)):
        if counts[end] > least:
            sides[column == distinct[end]] = side
    standard = np.where(observed, spread - spread[observed].mean(), 0) / spread[observed].std()
    is_skewed = abs(standard**2 @ standard) > SKEWED * observed.sum() or bool(sides.any())
    return [_link(scale, sides, shares) for scale in (standard, normal_scores)[: 1 + is_skewed]]


def _link(scale: Array, sides: Indices, shares: Floats) -> Link:
    if not sides.any():
        return Link(scale.astype(np.float32), None)
    floor, cap = scale[sides < 0].max(initial=-np.inf), scale[sides > 0].min(initial=np.inf)
    return Link(scale.astype(np.float32), Censoring(sides, floor, cap, shares))


def _distinct(values: Array) -> Array:
    ordered = np.sort(values[~np.isnan(values)])
    return np.append(ordered[:1], ordered[1:][ordered[1:] > ordered[:-1]])
