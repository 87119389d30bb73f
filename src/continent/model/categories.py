"""The bits of a variable with a few levels, given its parents: a table of counts, or a multinomial logit."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import gammaln, softmax

from continent.core.network import Array, Floats, Indices
from continent.core.tuning import TUNING
from continent.model.constants import RIDGE, TINY, Splines
from continent.model.departures import Departures
from continent.model.design import Design
from continent.model.fit import Fit
from continent.model.layout import Layout

LEAST_ODDS = -30  # as a logarithm. Still smaller ones change no sum, and are very slow to multiply

Logits = dict[tuple[int, ...], tuple[float, Floats]]  # by the parents' numbers of curves: the bits and the weights


@dataclass(frozen=True)
class Chances:
    bits: float
    by_row: Floats  # by level and row


def by_table(codes: Indices, levels: int, cells: Indices, possible: float, layout: Layout) -> Chances:
    """`cells` numbers each row's combination of the parents' levels. In a series, the level before may be one more."""
    tables = [_table(codes, levels, cells, possible)]
    if layout.is_series:
        with_past = cells * (levels + 1) + _before(codes, levels, layout)
        tables.append(_table(codes, levels, with_past, possible * (levels + 1)))
    return min(tables, key=lambda table: table.bits)


def _table(codes: Indices, levels: int, cells: Indices, possible: float) -> Chances:
    counts = np.bincount(cells * levels + codes, minlength=(cells.max() + 1) * levels).reshape(-1, levels)
    in_cell, in_level = TUNING.prior_rows / possible, TUNING.prior_rows / possible / levels
    totals = counts.sum(axis=1) + in_cell
    nats = (gammaln(totals) - gammaln(in_cell)).sum() - (gammaln(counts + in_level) - gammaln(in_level)).sum()
    return Chances(nats / np.log(2), ((counts.T + in_level) / totals).astype(np.float32).take(cells, axis=1))


def by_logit(codes: Indices, levels: int, design: Design, least: Indices, fitted: Logits) -> Chances:
    """Least squares says how many curves each parent needs. As the logit bends too, the `least` ones may do."""
    kept = design.solve(np.zeros(len(design.first))).kept
    best = tuple(np.minimum(kept, least).tolist())
    for option in (best, tuple(kept.tolist())):
        if option not in fitted:
            columns = _columns(codes, levels, design, option)
            price = (levels - 1) * len(columns) * np.log2(len(codes) / levels) / 2
            if option != best and price > TUNING.promising * fitted[best][0]:  # curves seldom save so much
                break
            weights, nats = logit(columns, codes, levels)
            fitted[option] = nats / np.log(2) + price, weights.astype(np.float32)
        best = min(best, option, key=lambda own: fitted[own][0])
    return Chances(fitted[best][0], softmax(fitted[best][1] @ _columns(codes, levels, design, best), axis=0))


def _columns(codes: Indices, levels: int, design: Design, kept: tuple[int, ...]) -> Floats:
    columns = [term[:count] for term, count in zip(design.terms(), kept)]
    if design.layout.is_series:
        columns.append(_before(codes, levels, design.layout) == np.arange(levels)[:, None])
    return np.vstack([np.ones(len(codes)), *columns], dtype=np.float32)


def logit(columns: Floats, codes: Indices, levels: int) -> tuple[Array, float]:
    """The weights by level and column, and the nats of the codes under them."""
    n = len(codes)
    variances, directions = np.linalg.eigh((columns @ columns.T).astype(float) / n)
    whitening = (directions / np.sqrt(np.maximum(variances, 0) + np.sqrt(RIDGE))).T  # so that few steps will do
    white = whitening.astype(np.float32) @ columns
    by_row = np.ascontiguousarray(white.T)  # it halves the time of a gradient
    observed = (codes == np.arange(levels)[:, None]).astype(np.float32) @ by_row

    def nats_by_row(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(levels, -1)
        scores = weights.astype(np.float32) @ white
        top = scores.max(axis=0)
        odds = np.exp(np.maximum(scores - top, LEAST_ODDS))
        totals = odds.sum(axis=0)
        nats = (np.log(totals) + top).sum(dtype=float) - (weights * observed).sum()
        nats += TUNING.logit_ridge * (flat @ flat) / 2
        gradient = (odds / totals) @ by_row - observed + TUNING.logit_ridge * weights
        return nats / n, gradient.ravel() / n

    start = levels * (observed - observed.mean(axis=0)).ravel() / n
    found = minimize(nats_by_row, start, jac=True, method="L-BFGS-B", options={"ftol": TUNING.logit_nats / n})
    return found.x.reshape(levels, -1) @ whitening, found.fun * n


def fit_category(codes: Indices, chances: Chances, layout: Layout, may_depart: bool, settings: Splines) -> Fit:
    """An episode departs by its own shares of the levels, and then by how closely it follows the usual chances."""

    def departures() -> Departures:
        levels = len(chances.by_row)
        residuals = (codes == np.arange(levels)[:, None]) - chances.by_row
        variances = np.maximum((residuals**2).mean(axis=1), TUNING.least_share)
        residuals *= np.sqrt((levels - 1) / levels / variances)[:, None]  # their squares add up to Pearson's statistic
        varying = [own for own in chances.by_row[1:] if np.ptp(own) > 0]
        features = np.array([np.ones(len(codes)), *varying], dtype=np.float32)
        return Departures(features, residuals, layout, settings.min_change)

    def by_row() -> Array:
        return -np.log2(chances.by_row[codes, np.arange(len(codes))] + TINY, dtype=float)

    if not may_depart:
        return Fit(chances.bits, None, by_row, departures)
    found = departures()
    bits = max(chances.bits - max(found.saved, _saved_by_shares(codes, chances, found)), 0.0)
    return Fit(bits, None, lambda: by_row() - found.saved_by_row(), lambda: found)


def _saved_by_shares(codes: Indices, chances: Chances, found: Departures) -> float:
    """Exactly, by one step of iterative scaling. Sums of squares understate a level that some episodes lack."""
    levels, count = len(chances.by_row), found.labels.max() + 1
    if count == 1:
        return 0.0
    group = np.repeat(found.labels, found.layout.sizes)
    observed = np.bincount(codes * count + group, minlength=levels * count).reshape(levels, count)
    expected = np.array([np.bincount(group, own, count) for own in chances.by_row])
    ratios = ((observed + 0.5) / (expected + 0.5)).take(group, axis=1)
    saved = np.log2(ratios[codes, np.arange(len(codes))] / (chances.by_row * ratios).sum(axis=0)).sum()
    rows = found.layout.sizes[found.labels > 0]
    prices = TUNING.change_bits + np.log2(len(found.labels)) + (levels - 1) * np.log2(rows) / 2
    return float(found.terms.evidence * saved - prices.sum())


def _before(codes: Indices, levels: int, layout: Layout) -> Indices:
    """The level in the row before, or one more level where there is no such row."""
    assert layout.follows is not None
    return np.where(layout.follows, np.roll(codes, 1), levels)
