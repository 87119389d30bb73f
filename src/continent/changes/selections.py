"""Selection as the explanation of an episode: its rows are the population's, picked by one variable or by one score.

Then the episode's density is the population's times a ratio that depends on that variable alone. So selection saves the
bits of that ratio, whatever the graph is, and they can be set against those that changed mechanisms would save.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.special import ndtri

from continent.core.kernels import kernel
from continent.core.network import Array, Indices, Mask
from continent.core.panel import Panel
from continent.core.work import each
from continent.splines.memory import Memory

MIN_BITS = 8.0  # beyond its cost, selection must save so many, so that a fair sample is hardly ever called selected
RIDGE = 1e-6  # keeps collinear columns from giving an infinite score
MATCH_ROWS = 8  # so many of an episode's rows, next to each other in the variable, count as having the same value
MOST_CANDIDATES = 20_000  # other rows among which matches are sought
MOST_MATCHES = 4  # for each of its rows; more would add little


class Selections(NamedTuple):
    """By episode. Its `key` is a variable's column, or d for the linear score."""

    key: Indices
    bits: Array  # what selection on it saves; 0 if the episode is not selected
    values: Array  # by row and key
    weights: Array  # of the variables in the linear score

    @property
    def selected(self) -> Mask:
        return self.bits > 0


def selections(panel: Panel) -> Selections:
    """The panel is standardised."""
    count, d = panel.varied.shape
    weights = _telling_score(panel)
    values = np.column_stack([panel.rows, panel.rows @ weights])
    varied = np.column_stack([panel.varied, np.ones(count, dtype=bool)])
    recorded = np.column_stack([np.where(panel.observed, panel.rows, np.nan), values[:, d]])
    savings = np.zeros((count, d + 1))
    if count > 1:
        savings[:] = np.transpose(each("Looking for selection", lambda column: _savings(column, panel), recorded.T))
    savings *= varied
    savings -= np.log2(d + 1) + MIN_BITS

    by_variable = np.maximum(savings[:, :d].max(axis=1), 0)
    score_bits = d / 2 * np.log2(len(panel.rows))  # all episodes share the score, and so its cost
    gains = np.maximum(savings[:, d] - by_variable, 0)
    savings[:, d] -= score_bits * gains / gains.sum() if gains.sum() > score_bits else np.inf
    return Selections(savings.argmax(axis=1), np.maximum(savings.max(axis=1), 0), values, weights)


def saving_without(episodes: Mask, key: int, found: Selections, panel: Panel) -> Array:
    """By episode: what selection on this key would save if these episodes were no part of the population."""
    is_gap = ~panel.observed[:, key] if key < len(found.weights) else False
    column = np.where(episodes[panel.episode] | is_gap, np.nan, found.values[:, key])
    return _savings(column, panel) - np.log2(len(found.weights) + 1) - MIN_BITS


def _telling_score(panel: Panel) -> Array:
    """Fisher's discriminant: the linear score that varies least inside the episodes, against its variance over all."""
    usable = panel.varied.all(axis=0) & panel.observed.all(axis=0) & ~panel.categories
    weights = np.zeros(len(usable))
    if usable.any() and len(panel.sizes) > 1:
        rows = panel.rows[:, usable]
        within = panel.centred(rows.T).T
        ridge = RIDGE * len(rows) * np.eye(usable.sum())
        _, directions = eigh(within.T @ within + ridge, rows.T @ rows + ridge)
        weights[usable] = directions[:, 0] / np.abs(directions[:, 0]).max()
    return weights


def _savings(column: Array, panel: Panel) -> Array:
    """By episode: the bits that it saves by having a density of this column of its own. Gaps are NaN."""
    keep = ~np.isnan(column)
    savings = np.zeros(len(panel.sizes))
    savings[np.unique(panel.episode[keep])] = _savings_without_gaps(column[keep], panel.of_columns([]).where(keep))
    return savings


def _savings_without_gaps(column: Array, panel: Panel) -> Array:
    n = len(column)
    ties = np.random.default_rng(0).random(n)
    ranks = np.empty(n)
    ranks[np.lexsort((ties, column))] = (np.arange(n) + 0.5) / n
    normal = ndtri(ranks)
    savings = np.empty(len(panel.sizes))
    for episode, size in enumerate(panel.sizes):
        rows = slice(*panel.starts[episode : episode + 2])
        mean, variance = normal[rows].mean(), max(normal[rows].var(), 1 / n**2)
        smooth = size * (variance + mean**2 - 1 - np.log(variance)) / (2 * np.log(2)) - np.log2(size)
        savings[episode] = max(smooth, _step_savings(np.sort(ranks[rows]), 0.5 / n))
    rho = max(Memory.of(column, panel).rho, 0)
    return savings * (1 - rho) / (1 + rho)  # rows that remember each other count for less


@kernel
def _step_savings(ranks: Array, margin: float) -> float:
    """Under a step function on (0, 1), against a flat density. An interval is cut in two while that pays."""
    n = len(ranks)

    def saving(count: int, width: float) -> float:
        return count * np.log2(count / (n * max(width, margin))) if count else 0.0

    price = 1.5 * np.log2(n) + 1  # a log for the cut's place, half for one more height, and a flag
    total = 0.0
    intervals = [(0, n, 0.0, 1.0)]
    while intervals:
        start, stop, low, high = intervals.pop()
        best, best_place = -1, 0.0
        best_saving = saving(stop - start, high - low) + price
        for row in range(start, stop):
            for cut, place in ((row, ranks[row] - margin), (row + 1, ranks[row] + margin)):
                both = saving(cut - start, place - low) + saving(stop - cut, high - place)
                if both > best_saving:
                    best, best_place, best_saving = cut, place, both
        if best < 0:
            total += saving(stop - start, high - low)
        else:
            total -= price
            intervals.extend([(start, best, low, best_place), (best, stop, best_place, high)])
    return total


def matched_rows(values: Array, own: Indices, others: Indices) -> tuple[Indices, Indices]:
    """Some of an episode's rows and some other rows, which have the same distribution of these values.

    If selection is all that sets the episode apart, the two are alike in everything.
    """
    ordered = np.sort(values[own])
    edges = np.unique([*ordered[::MATCH_ROWS], np.nextafter(ordered[-1], np.inf)])
    others = np.random.default_rng(0).choice(others, min(len(others), MOST_CANDIDATES), replace=False)
    own_bins, other_bins = (np.searchsorted(edges, values[rows], "right") for rows in (own, others))
    own_counts, other_counts = (np.bincount(bins, minlength=len(edges) + 1) for bins in (own_bins, other_bins))
    ratio = int(np.clip(np.median(other_counts[own_bins] // own_counts[own_bins]), 1, MOST_MATCHES))
    quota = np.minimum(own_counts, other_counts // ratio)
    return _first_of_each(own, own_bins, quota), _first_of_each(others, other_bins, ratio * quota)


def _first_of_each(rows: Indices, bins: Indices, quota: Indices) -> Indices:
    order = np.argsort(bins, kind="stable")
    place = np.arange(len(rows)) - np.searchsorted(bins[order], bins[order])
    return np.sort(rows[order][place < quota[bins[order]]])
