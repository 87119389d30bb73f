"""How sure is a contrast between a mechanism's means?

What the mechanism leaves is regressed once more on its parents, with nothing pruned. That corrects the contrast for
the choices that the fit made. Its spread comes from leaving out one long block of rows at a time, which asks neither
for even noise nor for independent rows.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from continent.answers.supported import Supported
from continent.core.network import SMALLEST, Array
from continent.data.panel import Panel
from continent.model.constants import CHANCE, SERIES
from continent.model.layout import Layout

COVERAGE = 0.95
BLOCKS = 20  # fewer would widen the interval by more than 7%; more would be too short to hold the rows' dependence
MOST_KNOTS = 6  # for each numeric parent; the mechanism itself holds the finer bends
ROWS_PER_KNOT = 20  # with fewer, the correction would add more noise than it takes bias away
RIDGE = 1e-9  # for each row: the terms overlap, and a block may hold all the rows of a level


class Estimate(NamedTuple):
    size: float
    low: float
    high: float


class Correction:
    """For one mechanism's mean, or for its chance of one level."""

    def __init__(self, supported: Supported, level: int, read_at: dict[int, Array] | None = None) -> None:
        """`read_at` gives, by parent, single values that are to be compared. Each gets a knot of its own."""
        self.supported, self.level = supported, level
        rows, observed = supported.rows(), supported.observed()[:, level]
        self.centre, self.unit = observed.mean(), np.ptp(observed) or 1.0
        self.knots = _knots_by_parent(supported)
        for parent, values in (read_at or {}).items():
            self.knots[parent] = np.union1d(self.knots[parent], values)

        terms = np.vstack([self._mean(rows), _hats(self.knots, rows)])
        residuals = (observed - self.centre) / self.unit - terms[0]
        new = _innovations(np.vstack([terms, residuals]), supported.panel.where(supported.keep))
        self.whole, self.without_block = _fits(new[:-1], new[-1])

    def contrast(self, first: Array, second: Array, weights: Array) -> Estimate:
        """The weighted sum, over pairs of rows, of the mean in the second less that in the first."""
        of_mean = (self._mean(second) - self._mean(first)) @ weights
        by_term = [np.atleast_1d(of_mean)]
        for parent, knots in self.knots.items():
            if np.array_equal(first[:, parent], second[:, parent]):
                by_term.append(np.zeros(len(knots)))
            else:
                by_term.append((_hats({parent: knots}, second) - _hats({parent: knots}, first)) @ weights)
        steps = np.concatenate(by_term)
        size = steps[0] + steps @ self.whole
        blocks = len(self.without_block)
        error = np.sqrt((blocks - 1) * np.var(self.without_block @ steps))
        reach = stdtrit(blocks - 1, (1 + COVERAGE) / 2) * error
        return Estimate(*(float(self.unit * own) for own in (size, size - reach, size + reach)))

    def _mean(self, rows: Array) -> Array:
        return (self.supported.expected(rows)[:, self.level] - self.centre) / self.unit


class Typical:
    """What a number's own rows show at given parents.

    That need not be its mechanism's mean. Noise that drifts slowly may go along with a parent, while the curves are
    learned from the quick moves.
    """

    def __init__(self, supported: Supported) -> None:
        self.supported, self.knots = supported, _knots_by_parent(supported)
        self.unit = np.ptp(supported.values) or 1.0
        rows = supported.rows()
        residuals = (supported.values - supported.expected(rows)[:, 0]) / self.unit
        hats = _hats(self.knots, rows)
        self.coefficients = np.linalg.solve(hats @ hats.T + RIDGE * len(rows) * np.eye(len(hats)), hats @ residuals)
        left = residuals - self.coefficients @ hats
        self.noise_share = float(left.std() / (residuals.std() + SMALLEST))  # of the mechanism's noise, what is left

    def mean(self, rows: Array) -> Array:
        return self.supported.expected(rows)[:, 0] + self.drift(rows)

    def drift(self, rows: Array) -> Array:
        """The part of the noise that goes along with the parents."""
        return self.unit * (self.coefficients @ _hats(self.knots, rows))


def _innovations(lines: Array, panel: Panel) -> Array:
    """What is new in each row, by the autocorrelation of the last line."""
    autocorrelation = Layout(panel.starts, panel.follows).autocorrelation(lines[-1].astype(np.float32))
    if abs(autocorrelation) < max(SERIES, CHANCE / np.sqrt(lines.shape[1])):
        return lines
    steps = lines - autocorrelation * np.roll(lines, 1, axis=1)
    return np.where(panel.follows, steps, np.sqrt(1 - autocorrelation**2) * lines)


def _hats(knots: dict[int, Array], rows: Array) -> Array:
    """A line for each knot of each parent: 1 at that knot, and falling to 0 at its neighbours."""
    lines = [np.interp(rows[:, parent], own, peak) for parent, own in knots.items() for peak in np.eye(len(own))]
    return np.array(lines).reshape(len(lines), len(rows))


def _knots_by_parent(supported: Supported) -> dict[int, Array]:
    rows_per_parent = len(supported.values) // max(len(supported.parents), 1)
    count = int(np.clip(rows_per_parent // ROWS_PER_KNOT, 2, MOST_KNOTS))
    categories = supported.panel.categories
    return {j: _knots(supported.recorded(j), count, bool(categories[j])) for j in supported.parents}


def _knots(values: Array, count: int, is_category: bool) -> Array:
    distinct = np.unique(values)
    if is_category or len(distinct) <= count:
        return distinct
    return np.unique(np.quantile(values, np.linspace(0, 1, count), method="nearest"))


def _fits(terms: Array, residuals: Array) -> tuple[Array, Array]:
    """The coefficients from all rows, and from all but each block."""
    count = min(BLOCKS, len(residuals))
    blocks = list(zip(np.array_split(terms, count, axis=1), np.array_split(residuals, count)))
    grams = np.array([own @ own.T for own, _ in blocks])
    sums = np.array([own @ left for own, left in blocks])
    gram = grams.sum(axis=0) + RIDGE * len(residuals) * np.eye(len(terms))
    total = sums.sum(axis=0)
    return np.linalg.solve(gram, total), np.linalg.solve(gram - grams, (total - sums)[:, :, None])[:, :, 0]
