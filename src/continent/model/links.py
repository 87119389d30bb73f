"""A number as a child: the scales on which its parents' curves may add up."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr, ndtri_exp

from continent.core.network import Array, Floats, Indices, Mask
from continent.core.tuning import TUNING
from continent.model.constants import TINY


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
    """Values beyond a fence are drawn in to the nearest within it. An episode that lies far off as a whole stays."""
    lowest, highest = np.inf, -np.inf
    for part in np.split(column, starts[1:-1]):
        if len(distinct := _distinct(part)):
            outer = round(TUNING.wild_share * len(distinct))
            low, high = distinct[outer], distinct[-1 - outer]
            lowest, highest = min(lowest, 2 * low - high), max(highest, 2 * high - low)
    inside = column[(column >= lowest) & (column <= highest)]
    return np.clip(column, inside.min(), inside.max())


def untied(column: Array, starts: Indices, shares: Floats) -> Array:
    """Each tie is spread over its cell, so that it earns no bits. An episode has its own resolution."""
    pooled, spread = _distinct(column), column.copy()
    if len(pooled) == np.count_nonzero(~np.isnan(column)):
        return spread
    for part, own_shares in zip(np.split(spread, starts[1:-1]), np.split(shares, starts[1:-1])):
        own, counts = np.unique(part[~np.isnan(part)], return_counts=True)
        if (counts > 1).any():
            shows_resolution = len(own) > 1 and np.median(counts) > 1  # one pile among distinct values does not
            distinct = own if shows_resolution else pooled
            gaps = np.diff(distinct)
            widths = np.minimum(np.append(gaps[0], gaps), np.append(gaps, gaps[-1]))
            part += np.interp(part, distinct, widths) * (own_shares - 0.5)
    return spread


def links(
    column: Array, is_free: Mask, spread: Array, normal_scores: Array, shares: Floats, follows: Mask
) -> list[Link]:
    """The variable as it is, and on other scales if it is skewed, or may be so beyond a floor or a cap.

    Those are its logarithm, if that is symmetric or the variable is slow, and its normal scores. There, each common
    value stands for its whole cell, as in an ordered probit. Only episodes in which it `is_free` to vary can make a
    value common.
    """
    distinct, counts = np.unique(column[~np.isnan(column) & is_free], return_counts=True)
    is_common = counts > max(TUNING.censored * counts.sum(), TUNING.rows_per_number)
    is_piled = is_common & (counts > TUNING.piled * counts[1:-1].max(initial=0))
    as_it_is = _link(_standardised(spread), column, distinct[is_piled], shares)
    if not _is_skewed(spread) and not is_piled.any():
        return [as_it_is]
    is_logarithmic = np.nanmin(spread) > 0 and (
        not _is_skewed(np.log(spread)) or (follows.any() and is_slow(normal_scores))
    )
    scales = [_standardised(np.log(spread)), normal_scores] if is_logarithmic else [normal_scores]
    return [as_it_is, *(_link(scale, column, distinct[is_common], shares) for scale in scales)]


def _standardised(values: Array) -> Array:
    """A gap gets 0."""
    observed = values[~np.isnan(values)]
    lowest, width = observed.min(), np.ptp(observed)
    observed = (observed - lowest) / width  # so that no square overflows or vanishes
    return np.nan_to_num(((values - lowest) / width - observed.mean()) / observed.std(), copy=False)


def _is_skewed(values: Array) -> bool:
    standard = _standardised(values)
    return bool(abs(standard**2 @ standard) > TUNING.skewed * np.count_nonzero(~np.isnan(values)))


def is_slow(scores: Array | Floats) -> bool:
    """Its values then show where it has been, and not the scale on which it moves."""
    return bool(scores[1:] @ scores[:-1] > TUNING.slow * (scores @ scores))


def _link(scale: Array, column: Array, ranges: Array, shares: Floats) -> Link:
    """Each of the values in `ranges` stands for one. That of the least value is open, and that of the greatest."""
    if not len(ranges):
        return Link(scale.astype(np.float32), None)
    lows, highs = np.full((2, len(scale)), np.nan)
    for value in ranges:
        rows = column == value
        lows[rows] = scale[rows].min() if value > np.nanmin(column) else -np.inf
        highs[rows] = scale[rows].max() if value < np.nanmax(column) else np.inf
    return Link(scale.astype(np.float32), Censoring(lows, highs, shares))


def _distinct(values: Array) -> Array:
    ordered = np.sort(values[~np.isnan(values)])
    return np.append(ordered[:1], ordered[1:][ordered[1:] > ordered[:-1]])
