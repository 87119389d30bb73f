"""The one regression, on the rows as they were recorded. Every size and effect is a contrast in it.

In a series, a lasting move of a cause is worth the sum over its delays, divided by the share that the outcome's own
past does not carry over. Without an own past, noise that follows the row before is taken out (Cochrane and Orcutt).
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from continent.answers import terms
from continent.answers.least_squares import UNKNOWN, Estimate, LeastSquares, within
from continent.answers.mechanisms import FittedMechanism
from continent.answers.terms import Move, Term, Values
from continent.core.findings import Delays
from continent.core.network import Array, Indices, Mask
from continent.core.tuning import TUNING
from continent.data.panel import Panel

Timing = Literal["at once", "settled", "builds up"]


@dataclass(frozen=True, eq=False)
class Regression:
    panel: Panel
    outcome: Array  # by row of the panel
    keep: Mask
    variables: Sequence[int]
    fixed: Sequence[Indices] = ()  # by row of the panel: groups that each have a level
    clusters: Sequence[Indices] = ()  # and groups whose rows may be alike
    delays: Delays | None = None  # None if the order of the rows is to move no estimate
    own_lags: tuple[int, ...] = ()
    mechanism: Term | None = None
    knots: Values = field(default_factory=dict)  # single values that are to be compared
    is_bent: Collection[int] | None = None  # the variables that need not be lines; None for all

    def contrast(self, move: Move, without: Collection[int] = ()) -> tuple[Estimate, Timing]:
        """Noise that is autocorrelated is hard to tell from an effect that carries over, so the interval holds both."""
        if not self._static.is_possible:
            return UNKNOWN, "at once"
        at_once = self._static.estimate(move, without)
        if self.delays is None or not (self.own_lags or self.autocorrelation) or not self._dynamic.is_possible:
            return at_once, "at once"
        settled, carried = self._dynamic.settled(move, without)
        may_settle = self.own_lags and self.panel.units is None and (carried.high < 1 or settled.is_sure)
        if carried.size < 1 and (carried.high < TUNING.fades or may_settle) and np.isfinite(settled).all():
            if self.own_lags or not settled.holds(at_once.size):
                return settled, "settled"
            return at_once.spanning(settled), "at once"
        if self.own_lags and carried.high >= 1 and (each_row := self._dynamic.estimate(move, without)).is_sure:
            return each_row, "builds up"
        return at_once, "at once"

    def size(self, move: Move, without: Collection[int] = ()) -> float:
        """At once, and with no interval. It takes no further pass over the rows."""
        return self._static.size(move, without)

    def response(self, first: Values, second: Values, timing: Timing) -> Array:
        """By row: how far the outcome follows, as all the variables go from the first values to the second."""
        fit = self._static if timing == "at once" else self._dynamic
        coefficients = fit.coefficients(fit.used(()))
        carried = coefficients @ fit.own_past if timing == "settled" else 0.0
        at_once = np.sum([coefficients[own] @ step for own, step in fit.steps(first, second)], axis=0)
        return fit.unit * at_once / (1 - carried)

    def aic(self, without: Collection[int], worth: float) -> float:
        """Akaike's criterion, if so many rows are worth one."""
        fit = self._static
        misfit, numbers = fit.squares.misfit(fit.used(without))
        return misfit + 2 * numbers * worth

    def design_effect(self, move: Move, without: Collection[int]) -> float:
        """So many of its rows are worth one that is independent, with even noise."""
        fit = self._static
        found = fit.estimate(move, without)
        textbook = fit.unit * fit.squares.textbook_error(fit.contrast(move), fit.used(without))
        return float(np.fmax(((found.high - found.size) / 2 / textbook) ** 2, 1))

    @property
    def rows(self) -> int:
        return int(self._static.rows.sum())

    @property
    def autocorrelation(self) -> float:
        """Of the noise, or 0 if it may be chance."""
        return self._static.autocorrelation

    def values(self, variable: int) -> Array:
        """In the rows that are used, at its strongest delay."""
        return self.panel.earlier(variable, self._lags(variable)[0])[self._static.rows]

    def _lags(self, variable: int) -> tuple[int, ...]:
        return (self.delays or {}).get(variable, (0,))

    @cached_property
    def _static(self) -> "_Fit":
        return _Fit(self, self._terms(()), ())

    @cached_property
    def _dynamic(self) -> "_Fit":
        own_lags = self.own_lags or (1,)
        return _Fit(self, self._terms(own_lags), own_lags)

    def _terms(self, own_lags: tuple[int, ...]) -> list[Term]:
        """Beside an own past stand the causes of that row, so that it may as well be the noise that carries over."""
        units = np.inf if self.panel.units is None else len(np.unique(self.panel.units[self.keep]))
        count = terms.pieces(max(int(self.keep.sum()), 1), len(self.variables), units)
        found = []
        for j in self.variables:
            column, (first, *others) = self.panel.rows[self.keep, j], self._lags(j)
            seen, last = np.sort(column[~np.isnan(column)]), max(self._lags(j))
            others += range(last + 1, last + 1 + TUNING.further_lags) if last else []
            for lag in dict.fromkeys([first, *others, *(first + lag for lag in own_lags[:1])]) if len(seen) else []:
                own = (count if lag == first else min(count, 2)) if self.is_bent is None or j in self.is_bent else 1
                knots = self.knots.get(j, ()) if own > 1 or self.is_bent is None else ()
                is_category = self.panel.categories[j]
                found += terms.of_category(j, seen, lag) if is_category else terms.of_number(j, seen, own, lag, knots)
        for back in (0, *own_lags) if self.mechanism else ():
            assert self.mechanism
            found.append(self.mechanism._replace(lags={j: lag + back for j, lag in self.mechanism.lags.items()}))
        return found


def of_mechanism(mechanism: FittedMechanism, level: int, variables: Collection[int], is_timed: bool) -> Term | None:
    """Its term, if the regression has all its parents."""
    is_usable = mechanism.parents and {*mechanism.parents} <= {*variables}
    has_delays = any(mechanism.delays.get(parent, (0,))[0] for parent in mechanism.parents)
    return terms.of_mechanism(mechanism, level) if is_usable and (is_timed or not has_delays) else None


class _Fit:
    """Of the outcome on these terms, and on its own values so many rows before."""

    def __init__(self, regression: Regression, found: list[Term], own_lags: tuple[int, ...]) -> None:
        panel, self.terms = regression.panel, found
        pasts = [np.where(panel.depth >= lag, np.roll(regression.outcome, lag), np.nan) for lag in own_lags]
        read = {past: panel.earlier(*past) for term in found for past in term.lags.items()}
        self.rows: Mask = regression.keep & ~np.isnan([regression.outcome, *pasts, *read.values()]).any(axis=0)
        self._contrasts: dict[Move, Array] = {}
        self.autocorrelation, self.n = 0.0, int(self.rows.sum())
        self.is_possible = bool(found) and self.n > TUNING.rows_per_number + len(regression.variables) + len(own_lags)
        if not self.is_possible:
            return
        self.values = {j: read[j, lag][self.rows] for term in reversed(found) for j, lag in term.lags.items()}
        blocks = [term.columns({j: read[j, lag][self.rows] for j, lag in term.lags.items()}) for term in found]
        ends = np.cumsum([len(block) for block in blocks])
        self.places = [slice(end - len(block), end) for block, end in zip(blocks, ends)]
        self.own_past = np.arange(ends[-1] + len(pasts)) >= ends[-1]

        self.unit = float(np.ptp(regression.outcome[self.rows])) or 1.0
        outcomes = [own[self.rows] / self.unit for own in (*pasts, regression.outcome)]
        self.fixed = [pd.factorize(groups[self.rows])[0] for groups in regression.fixed]
        lines = within(np.vstack([*blocks, *outcomes]).T, self.fixed)
        spent = 1 + sum(int(groups.max()) for groups in self.fixed)
        self.squares = LeastSquares(lines[:, :-1], lines[:, -1], spent)

        self.units = None if panel.units is None else pd.factorize(panel.units[self.rows])[0]
        follows = (panel.follows & np.roll(self.rows, 1))[self.rows]
        self.autocorrelation = _autocorrelation(self.squares.residuals(self.coefficients(self.used(()))), follows)
        carried = self.autocorrelation if regression.delays is not None and not own_lags and self.units is None else 0.0
        for _ in range(TUNING.refits if carried else 0):
            stepped, first = lines - carried * np.roll(lines, 1, axis=0), np.sqrt(1 - carried**2) * lines
            new = within(np.where(follows[:, None], stepped, first), [])
            self.squares = LeastSquares(new[:, :-1], new[:, -1], spent)
            carried = _autocorrelation(lines[:, -1] - lines[:, :-1] @ self.coefficients(self.used(())), follows)

        self.clusterings = [pd.factorize(groups[self.rows])[0] for groups in regression.clusters]
        if (self.autocorrelation or own_lags) and (self.units is None or self.units.max() < TUNING.series_blocks // 2):
            self.clusterings.append(np.arange(self.n) * min(TUNING.series_blocks, self.n) // self.n)

    def used(self, without: Collection[int]) -> Mask:
        used = self.own_past.copy()
        for term, places in zip(self.terms, self.places):
            used[places] = term.lags.keys().isdisjoint(without)
        return used

    def steps(self, first: Values, second: Values) -> list[tuple[slice, Array]]:
        """For each term that a move touches: by column and row, how far it goes."""
        touched = [(term, own) for term, own in zip(self.terms, self.places) if term.lags.keys() & second.keys()]
        steps = []
        for term, places in touched:
            before, after = (term.columns({**self.values, **own}) for own in (first, second))
            steps.append((places, after - before))
        return steps

    def coefficients(self, used: Mask) -> Array:
        """Inside units, an own past goes against the noise, so a short panel would seem to settle sooner (Nickell)."""
        found = self.squares.coefficients(used)
        is_inside = self.units is not None and any(np.array_equal(self.units, own) for own in self.fixed)
        for _ in range(TUNING.refits if is_inside and self.own_past.any() else 0):
            assert self.units is not None
            lengths = np.bincount(self.units)
            carried = np.clip(found @ self.own_past, -TUNING.fades, (1 + TUNING.fades) / 2)
            variance = np.sum(self.squares.residuals(found) ** 2) / max(self.n - len(lengths), 1)
            against = variance * np.sum(1 - (1 - carried**lengths) / (lengths * (1 - carried))) / (1 - carried)
            found = self.squares.coefficients(used, -against * (np.cumsum(self.own_past) == 1))
        return found

    def size(self, move: Move, without: Collection[int]) -> float:
        return self.unit * float(self.contrast(move) @ self.coefficients(self.used(without)))

    def estimate(self, move: Move, without: Collection[int]) -> Estimate:
        size = self.size(move, without)
        return self._around(size / self.unit, self.contrast(move), self.used(without)).times(self.unit)

    def settled(self, move: Move, without: Collection[int]) -> tuple[Estimate, Estimate]:
        """By the delta method. Also the share that is carried over."""
        used, contrast, own_past = self.used(without), self.contrast(move), self.own_past.astype(float)
        carried = float(own_past @ self.coefficients(used))
        size = float(contrast @ self.coefficients(used)) / (1 - carried or np.nan)
        settled = self._around(size, (contrast + size * own_past) / (1 - carried), used) if carried < 1 else UNKNOWN
        return settled.times(self.unit), self._around(carried, own_past, used)

    def contrast(self, move: Move) -> Array:
        if move not in self._contrasts:  # each reading asks for it
            self._contrasts[move] = np.zeros(len(self.own_past))
            first, second, weights = move(self.values)
            for places, step in self.steps(first, second):
                self._contrasts[move][places] = step @ np.full(self.n, weights) / self.n
        return self._contrasts[move]

    def _around(self, size: float, gradient: Array, used: Mask) -> Estimate:
        reach = self.squares.reach(gradient, self.coefficients(used), used, self.clusterings)
        return Estimate(size, size - reach, size + reach) if np.isfinite(reach) else UNKNOWN


def _autocorrelation(residuals: Array, follows: Mask) -> float:
    """0 unless it is beyond chance."""
    now, before = residuals[follows], np.roll(residuals, 1)[follows]
    found = 2 * now @ before / (now @ now + before @ before or 1.0)
    return float(found) if abs(found) > max(TUNING.series, (TUNING.chance - 2) / np.sqrt(max(len(now), 1))) else 0.0
