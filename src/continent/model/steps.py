"""Where one regression steps, along its rows. Steps compete for the bits with all that also moves slowly.

Those rivals are the last few rows, a drifting level, a trend, and waves. Each term pays for its numbers, and all are
refitted together.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.polynomial.legendre import legvander
from scipy.fft import next_fast_len, rfft

from continent.core.kernels import fast_kernel
from continent.core.network import Array, Mask
from continent.core.tuning import TUNING
from continent.model.constants import RIDGE, TINY


class Step(NamedTuple):
    row: int
    feature: int  # whose weight steps; or BEND, where the trend turns
    size: float = 0.0  # of a step in the constant, once it has settled; of a bend, in each row; or else a gain


BEND = -1


class _Term(NamedTuple):
    columns: Array
    price: float
    step: Step | None = None
    is_wave: bool = False
    fading: float = 0.0  # of a drifting level
    carried: float = 0.0  # the share of a lasting step that a weight of 1 hands on


class _Fit:
    def __init__(self, target: Array, fixed: Array, terms: list[_Term]) -> None:
        self.terms, self.n = terms, len(target)
        columns = np.vstack([fixed, *(term.columns for term in terms)])
        gram = columns @ columns.T
        gram[np.diag_indices_from(gram)] *= 1 + RIDGE * TINY**0.5
        self._whitening = np.linalg.inv(np.linalg.cholesky(gram + TINY**2 * np.eye(len(gram))))
        self.basis = self._whitening @ columns
        self._along = self.basis @ target
        self.residuals = target - self._along @ self.basis
        self.rss = float(self.residuals @ self.residuals) + TINY * self.n
        self.freedom = self.n - len(columns)
        self.bits = self.n / 2 * np.log2(self.rss) + sum(term.price for term in terms)

    @property
    def weights(self) -> np.ndarray:
        return self._along @ self._whitening

    def saving(self, explained: float) -> float:
        return -self.freedom / 2 * np.log2(max(1 - explained / self.rss, TINY))

    def savings(self) -> list[float]:
        """By term: what it saves beyond its price, beside all the others."""
        inverse, weights = self._whitening.T @ self._whitening, self.weights
        end, savings = len(weights), []
        for term in reversed(self.terms):
            own = slice(end - len(term.columns), end)
            explained = weights[own] @ np.linalg.solve(inverse[own, own], weights[own])
            savings.append(self.freedom / 2 * np.log2(1 + explained / self.rss) - term.price)
            end = own.start
        return savings[::-1]


Offer = Callable[[_Fit], tuple[float, _Term] | None]  # a further term, and what it would save beyond its price


class Stepping:
    """`fixed` columns are always in, and each of the `pasts` while it pays. The first feature is the constant."""

    def __init__(
        self, target: Array, fixed: Array, pasts: list[tuple[Array, float]], features: Array, prices: Array
    ) -> None:
        """`prices` are those of a step, by row. Each past comes with the share of a step that it would hand on."""
        self.target, self.fixed, self.prices = target, fixed, prices
        self.features = np.ascontiguousarray(features)
        self.n, self._number_bits = len(target), np.log2(len(target)) / 2
        self._pasts = [
            _Term(np.atleast_2d(own), len(np.atleast_2d(own)) * self._number_bits, carried=share)
            for own, share in pasts
        ]
        noise = target - np.linalg.lstsq(fixed @ fixed.T, fixed @ target, rcond=None)[0] @ fixed
        self._drifts = []
        self._breaks: list[Offer] = []
        for fading in TUNING.drifts:
            level = pd.Series(noise).ewm(alpha=1 - fading).mean().shift().bfill().to_numpy() * (features[0] != 0)
            price = TUNING.change_bits + 2 * self._number_bits
            self._drifts.append(_Term(level[None], price, fading=fading, carried=1.0))

    def best(self, may_bend: bool) -> tuple[list[Step], Array]:
        """The steps, and the residuals. Steps can pass for slow moves and those for steps, so each gets a start."""
        stepped = self._fit([])
        for _ in range(TUNING.first_steps):
            saved, term = self._step(stepped)
            if saved < -TUNING.promising * term.price:
                break
            stepped = self._fit([*stepped.terms, term])
        starts = [self._grown(self._fit([*stepped.terms, *self._pasts]), [self._step, self._wave])]
        if may_bend:
            line = self._fit([_Term(_polynomials(self.n)[:1], TUNING.change_bits + self._number_bits)])
            bent = self._bend(line)[1]
            starts.append(self._grown(self._fit([*line.terms, bent]), [self._past]))
        promising = [fit for fit in starts if self._has_a_promising_break(fit)]
        if not promising:
            return [], starts[0].residuals

        smooth: list[Offer] = [self._wave, self._trend, self._past]
        self._breaks = [self._step, self._jump, *([self._bend] if may_bend else [])]
        without = self._grown(self._pruned(self._grown(self._fit(self._pasts), smooth[:-1])), smooth)
        fit = min(
            (self._settled(own, [*self._breaks, *smooth]) for own in (*promising, without)), key=lambda own: own.bits
        )
        return self._sized(fit), fit.residuals

    def _has_a_promising_break(self, fit: _Fit) -> bool:
        return any(
            term.step and saved > -TUNING.promising * term.price for term, saved in zip(fit.terms, fit.savings())
        )

    def _sized(self, fit: _Fit) -> list[Step]:
        """Where the pasts hand on nearly all of a step, it never settles: it is the trend that turns."""
        ends = np.cumsum([len(self.fixed), *(len(term.columns) for term in fit.terms)])
        fixed, *weights = np.split(fit.weights, ends[:-1])
        kept = max(1 - sum(term.carried * own.sum() for term, own in zip(fit.terms, weights)), TINY)
        gains, steps = fixed.copy(), []
        for step, own in sorted(
            ((term.step, own) for term, own in zip(fit.terms, weights) if term.step), key=lambda pair: pair[0]
        ):
            if step.feature > 0:
                steps.append(step._replace(size=1 + own[0] / (gains[step.feature] or TINY)))
                gains[step.feature] += own[0]
            elif len(own) > 1:
                steps.append(step._replace(size=own.sum()))
            elif not step.feature and kept * min(step.row, self.n - step.row) < TUNING.rows_per_number:
                steps.append(Step(step.row, BEND, own[0]))
            else:
                steps.append(step._replace(size=own[0] / kept))
        return steps

    def _fit(self, terms: list[_Term]) -> _Fit:
        return _Fit(self.target, self.fixed, terms)

    def _grown(self, fit: _Fit, offers: list[Offer]) -> _Fit:
        while len(fit.terms) < TUNING.most_terms and len(fit.basis) < self.n / TUNING.rows_per_number:
            found = [own for offer in offers if (own := offer(fit)) and own[0] > 0]
            if not found:
                break
            fit = self._fit([*fit.terms, max(found, key=lambda own: own[0])[1]])
        return fit

    def _settled(self, fit: _Fit, offers: list[Offer]) -> _Fit:
        """Grow, prune, and move each step and wave to its best place, until that saves no more."""
        while True:
            before, fit = fit.bits, self._pruned(self._grown(self._pruned(fit), offers))
            for moved in [term for term in fit.terms if term.step or term.is_wave]:
                others = self._fit([term for term in fit.terms if term is not moved])
                again = self._grown(others, [self._wave] if moved.is_wave else self._breaks)
                fit = min(fit, again, key=lambda own: own.bits)
            if fit.bits > before - 1:
                return self._pruned(fit)

    def _pruned(self, fit: _Fit) -> _Fit:
        """A step goes only after its rivals, which may be all that it lacks."""
        while idle := [(bool(fit.terms[k].step), saved, k) for k, saved in enumerate(fit.savings()) if saved < 0]:
            weakest = min(idle)[-1]
            fit = self._fit(fit.terms[:weakest] + fit.terms[weakest + 1 :])
        return fit

    def _step(self, fit: _Fit) -> tuple[float, _Term]:
        """Running sums give what a step in each row would explain, with all other weights refitted."""
        explained = _explained_by_steps(fit.basis, fit.residuals, self.features)
        saved = -fit.freedom / 2 * np.log2(np.maximum(1 - explained / fit.rss, TINY)) - self.prices
        saved[~self._is_free(fit)] = -np.inf
        feature, row = divmod(int(saved.argmax()), self.n)
        column = np.where(np.arange(self.n) >= row, self.features[feature], 0)
        return saved[feature, row], _Term(column[None], self.prices[row], Step(row, feature))

    def _bend(self, fit: _Fit) -> tuple[float, _Term]:
        """A ramp from some row on. It is the sum of all later steps, so running sums of running sums give it."""
        lines = np.vstack([fit.residuals, fit.basis])[:, ::-1] * self.features[0, ::-1]
        along, *known = np.cumsum(np.cumsum(lines, axis=1), axis=1)[:, ::-1]
        counts = np.cumsum(np.cumsum(self.features[0, ::-1] ** 2))
        squares = (2 * np.cumsum(counts) - counts)[::-1]
        explained = along**2 / (
            np.maximum(squares - np.sum(np.square(known), axis=0), 0) + RIDGE * TINY**0.5 * squares + TINY
        )
        prices = TUNING.bend_price * self.prices
        saved = -fit.freedom / 2 * np.log2(np.maximum(1 - explained / fit.rss, TINY)) - prices
        row = int(np.where(self._is_free(fit)[0], saved, -np.inf).argmax())
        ramp = np.maximum(np.arange(self.n) - row + 1, 0) * self.features[0]
        return saved[row] if row else -np.inf, _Term(ramp[None], prices[row], Step(row, BEND))

    def _jump(self, fit: _Fit) -> tuple[float, _Term] | None:
        """Where the level drifts, a step shows by the rows that the drift takes to catch up."""
        fading = max((term.fading for term in fit.terms), default=0.0)
        if not fading:
            return None
        catching_up = pd.Series(fit.residuals[::-1]).ewm(alpha=1 - fading, adjust=False).mean().to_numpy()[::-1]
        row = int(np.where(self._is_free(fit)[0], np.abs(catching_up), 0).argmax())
        since = np.arange(self.n) - row
        columns = np.where(since >= 0, [np.ones(self.n), fading ** np.abs(since)], 0) * self.features[0]
        return self._offered(fit, _Term(columns, self.prices[row] + self._number_bits, Step(row, 0))) if row else None

    def _is_free(self, fit: _Fit) -> Mask:
        """By feature and row: would a step there last, and leave room for those that there are?"""
        shortest, is_free = max(TUNING.shortest, self.n // 100), np.ones(self.features.shape, dtype=bool)
        is_free[:, :shortest] = is_free[:, self.n - shortest + 1 :] = False
        for row, feature, _ in (term.step for term in fit.terms if term.step):
            is_free[max(feature, 0), max(row - shortest + 1, 0) : row + shortest] = False
        return is_free

    def _past(self, fit: _Fit) -> tuple[float, _Term] | None:
        unused = [own for own in (*self._pasts, *self._drifts) if not any(own is term for term in fit.terms)]
        return max((self._offered(fit, own) for own in unused), key=lambda own: own[0], default=None)

    def _wave(self, fit: _Fit) -> tuple[float, _Term]:
        """The strongest in the residuals. It pays for its height, its phase, and its frequency, which is sharp."""
        length = next_fast_len(2 * TUNING.rows_per_number * self.n)
        frequency = 2 * np.pi * np.abs(rfft(fit.residuals.astype(np.float32), length)).argmax() / length
        angles = frequency * np.arange(self.n)
        return self._offered(
            fit, _Term(np.array([np.cos(angles), np.sin(angles)]), 5 * self._number_bits, is_wave=True)
        )

    def _trend(self, fit: _Fit) -> tuple[float, _Term]:
        curves = _polynomials(self.n)
        left = curves - curves @ fit.basis.T @ fit.basis
        best = int(np.argmax((left @ fit.residuals) ** 2 / ((left**2).sum(axis=1) + RIDGE * self.n)))
        return self._offered(fit, _Term(curves[best][None], TUNING.change_bits + self._number_bits + np.log2(1 + best)))

    def _offered(self, fit: _Fit, term: _Term) -> tuple[float, _Term]:
        left = term.columns - term.columns @ fit.basis.T @ fit.basis
        along = left @ fit.residuals
        explained = along @ np.linalg.solve(left @ left.T + RIDGE * np.eye(len(left)), along)
        return fit.saving(explained) - term.price, term


@lru_cache(maxsize=1)
def _polynomials(n: int) -> Array:
    return np.ascontiguousarray(legvander(np.linspace(-1, 1, n), TUNING.trend_degree).T[1:])


@fast_kernel
def _explained_by_steps(basis: Array, residuals: Array, features: Array) -> Array:
    """By feature and row: the sum of squares that the feature would explain, from that row on."""
    explained = np.zeros(features.shape)
    by_row = np.ascontiguousarray(basis.T)
    for k in range(len(features)):
        along, squares, known = 0.0, 0.0, np.zeros(len(basis))
        for row in range(len(residuals) - 1, -1, -1):
            value, inside = features[k, row], 0.0
            along += value * residuals[row]
            squares += value**2
            for b in range(len(basis)):
                known[b] += value * by_row[row, b]
                inside += known[b] ** 2
            explained[k, row] = along**2 / (max(squares - inside, 0) + RIDGE * squares + TINY)
    return explained
