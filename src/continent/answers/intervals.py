"""How sure is a contrast between a mechanism's means, once it has settled?

What the mechanism leaves is regressed once more on its parents, with nothing pruned. That corrects the contrast for
the choices that the fit made. In a series, the causes' other delays and the effect's own past come in too. A lasting
move of a cause is then worth the sum over its delays, divided by the share that the own past does not carry over.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from continent.answers.jackknife import RIDGE, Estimate, autocorrelation, coefficients
from continent.answers.supported import CURVE_ROWS, ORDINARY, Nature, Supported, with_values
from continent.core.network import SMALLEST, Array

MOST_KNOTS = 6  # for each numeric parent; the mechanism itself holds the finer bends
ROWS_PER_KNOT = 20  # with fewer, the correction would add more noise than it takes bias away
UNITS_PER_KNOT = 5  # with fewer, a slope between two knots would rest on one or two of them
FURTHER_LAGS = 3  # after a cause's last delay: a tail too weak for the graph still adds to the size
FADES = 0.9  # noise that keeps more from row to row is a drift, and shows nothing of where an effect would settle


class Correction:
    """For one mechanism's mean, or for its chance of one level."""

    def __init__(
        self,
        supported: Supported,
        level: int,
        read_at: dict[int, Array] | None = None,
        nature: Nature = ORDINARY,
        is_fine: bool = False,
    ) -> None:
        """`read_at` gives, by parent, single values that are to be compared. Each gets a knot of its own.

        The spread of a contrast that `is_fine` takes more work, and has less chance in it.
        """
        self.supported, self.level, self.nature, self.is_fine = supported, level, nature, is_fine
        self.observed = supported.observed()[:, level]
        self.centre, self.unit = self.observed.mean(), np.ptp(self.observed) or 1.0
        self.knots = _knots_by_parent(supported)
        for parent, values in (read_at or {}).items():
            self.knots[parent] = np.union1d(self.knots[parent], values)

        causes = {cause: lags for cause, lags in supported.delays.items() if cause in supported.parents}
        further = {cause: range(max(lags) + 1, max(lags) + 1 + FURTHER_LAGS) for cause, lags in causes.items()}
        self.others = [(cause, lag) for cause, lags in causes.items() for lag in (*lags[1:], *further[cause])]
        self.has_own_past = supported.column in supported.delays and not nature.is_cycle
        self.own_lags = sorted(supported.delays.get(supported.column, (1,)))
        self.since_breaks = supported.since_breaks()  # without these, a lasting offset would pass for carry-over

    def contrast(self, first: Array, second: Array, weights: Array) -> tuple[Estimate, bool]:
        """The weighted sum, over pairs of rows, of the mean in the second less that in the first.

        Also whether it builds up for ever, as a stock does with its inflow; it is then what each row adds. Noise that
        is autocorrelated is hard to tell from an effect that carries over, so there the interval holds for both.
        """
        steps = self._steps(first, second, weights)
        found, settled = Estimate.of(self._reading(steps)(steps)), self._settled(steps)
        return (found.spanning(settled) if settled else found), self._builds_up(steps)

    @property
    def may_build_up(self) -> bool:
        return self.has_own_past and Estimate.of(self._carried).high >= 1

    def along(self, cause: int, points: Array) -> tuple[Array, bool]:
        """The contrast of each point with the first, and whether it builds up."""
        rows = self.supported.rows()[:: -(-len(self.observed) // CURVE_ROWS)]
        at = [with_values(rows, {cause: point}) for point in points]
        weights = np.full(len(rows), 1 / len(rows))
        steps = np.array([self._steps(at[0], own, weights) for own in at])
        widest = int(np.abs(self._in_one_row(steps.T)[0]).argmax()) if self.has_own_past else -1
        return self._reading(steps[widest])(steps.T)[0], self._builds_up(steps[widest])

    def _reading(self, steps: Array) -> Callable[[Array], Array]:
        """From steps to replicates, in the way that suits these steps."""

        def at_once(own: Array) -> Array:
            return self.unit * self._without_own_past @ own

        settled = self._settled(steps)
        if settled and (self.has_own_past or not settled.holds(at_once(steps)[0])):
            return lambda own: (self._in_one_row(own).T / (1 - self._carried)).T
        return self._in_one_row if self._builds_up(steps) else at_once

    def _builds_up(self, steps: Array) -> bool:
        return self.has_own_past and not self._settled(steps) and Estimate.of(self._in_one_row(steps)).is_sure

    def _settled(self, steps: Array) -> Estimate | None:
        """None unless the effect carries over from row to row, and yet fades."""
        if self.nature.is_cycle:
            return None
        if not (self.has_own_past or self._is_autocorrelated) or self._carried.max() >= 1 - 1 / len(self.observed):
            return None
        settled, most = Estimate.of(self._in_one_row(steps) / (1 - self._carried)), Estimate.of(self._carried).high
        return settled if most < FADES or (self.has_own_past and (most < 1 or settled.is_sure)) else None

    @cached_property
    def _is_autocorrelated(self) -> bool:
        noise = (self.observed - self.centre) / self.unit - self._terms[0]
        return bool(autocorrelation(noise, self.supported.panel.where(self.supported.keep)))

    @cached_property
    def _carried(self) -> Array:
        return self._with_own_past[:, -len(self.own_lags) :].sum(axis=1)

    def _in_one_row(self, steps: Array) -> Array:
        steps = np.concatenate([steps, *[steps[:1]] * len(self.own_lags)])  # for the mean in the rows before
        return self.unit * self._with_own_past[:, : len(steps)] @ steps

    def _steps(self, first: Array, second: Array, weights: Array) -> Array:
        """By term."""
        by_term = [np.atleast_1d((self._mean(second) - self._mean(first)) @ weights)]
        moved = [parent for parent in self.knots if not np.array_equal(first[:, parent], second[:, parent])]
        for parent, knots in self.knots.items():
            own = {parent: knots}
            by_term.append((_hats(own, second) - _hats(own, first)) @ weights if parent in moved else 0 * knots)
        for cause, _ in self.others:
            moves = self._curve(cause, second[:, cause]) - self._curve(cause, first[:, cause])
            by_term.append(np.atleast_1d(moves @ weights))
        return np.concatenate([*by_term, np.zeros(len(self.since_breaks))])

    @cached_property
    def _terms(self) -> Array:
        supported, rows = self.supported, self.supported.rows()
        others = [self._curve(cause, supported.panel.earlier(cause, lag)[supported.keep]) for cause, lag in self.others]
        mean = (supported.fitted[:, self.level] - self.centre) / self.unit
        return np.vstack([mean, _hats(self.knots, rows), *others, *self.since_breaks])

    @cached_property
    def _without_own_past(self) -> Array:
        return self._fitted([])

    @cached_property
    def _with_own_past(self) -> Array:
        return self._fitted(self.own_lags)

    def _fitted(self, own_lags: list[int]) -> Array:
        """The mean's own weight starts from 1, so that it stays there if the rows cannot tell."""
        panel, target = self.supported.panel.where(self.supported.keep), (self.observed - self.centre) / self.unit
        earlier = [
            np.where(panel.depth >= lag, np.roll(own, lag), np.nan)
            for own in (self._terms[0], target)
            for lag in own_lags
        ]
        terms = np.vstack([self._terms, *earlier])
        is_complete = ~np.isnan(terms).any(axis=0)
        if is_complete.sum() <= len(terms):
            terms, is_complete = np.nan_to_num(terms), np.ones_like(is_complete)
        own = terms[:, is_complete], (target - terms[0])[is_complete], panel.where(is_complete)
        fitted = coefficients(*own, inside_units=not self.nature.is_fact, own_pasts=len(own_lags), is_fine=self.is_fine)
        fitted[:, 0] += 1
        return fitted

    def _mean(self, rows: Array) -> Array:
        return (self.supported.expected(rows)[:, self.level] - self.centre) / self.unit

    def _curve(self, cause: int, values: Array) -> Array:
        return (self.supported.curve(cause, values, self.level) - self.centre) / self.unit


class Typical:
    """What a number's own rows show at given parents.

    That need not be its mechanism's mean. Noise that drifts slowly may go along with a parent, while the curves are
    learned from the quick moves.
    """

    def __init__(self, supported: Supported) -> None:
        self.supported, self.knots = supported, _knots_by_parent(supported)
        self.unit = np.ptp(supported.values) or 1.0
        rows = supported.rows()
        residuals = (supported.values - supported.fitted[:, 0]) / self.unit
        hats = _hats(self.knots, rows)
        self.coefficients = np.linalg.solve(hats @ hats.T + RIDGE * len(rows) * np.eye(len(hats)), hats @ residuals)
        left = residuals - self.coefficients @ hats
        self.noise_share = float(left.std() / (residuals.std() + SMALLEST))  # of the mechanism's noise, what is left

    def mean(self, rows: Array) -> Array:
        return self.supported.expected(rows)[:, 0] + self.drift(rows)

    def drift(self, rows: Array) -> Array:
        """The part of the noise that goes along with the parents."""
        return self.unit * (self.coefficients @ _hats(self.knots, rows))


def _hats(knots: dict[int, Array], rows: Array) -> Array:
    """A line for each knot of each parent: 1 at that knot, and falling to 0 at its neighbours."""
    lines = [np.interp(rows[:, parent], own, peak) for parent, own in knots.items() for peak in np.eye(len(own))]
    return np.array(lines).reshape(len(lines), len(rows))


def _knots_by_parent(supported: Supported) -> dict[int, Array]:
    rows_per_parent = len(supported.values) // max(len(supported.parents), 1)
    units = supported.panel.units
    by_units = MOST_KNOTS if units is None else len(np.unique(units[supported.keep])) // UNITS_PER_KNOT
    count = int(np.clip(min(rows_per_parent // ROWS_PER_KNOT, by_units), 2, MOST_KNOTS))
    categories = supported.panel.categories
    return {j: _knots(supported.recorded(j), count, bool(categories[j])) for j in supported.parents}


def _knots(values: Array, count: int, is_category: bool) -> Array:
    distinct = np.unique(values)
    if is_category or len(distinct) <= count:
        return distinct
    return np.unique(np.quantile(values, np.linspace(0, 1, count), method="nearest"))
