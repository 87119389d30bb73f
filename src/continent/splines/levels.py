"""Codes for a variable with a few levels, in any order: a table by its parents' levels, or a multinomial logit.

In both, an episode may depart, and a level may depend on the one in the row above.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, log_softmax, ndtri

from continent.core.network import Array, Indices, Mask
from continent.core.panel import Panel
from continent.splines.departures import naming_bits

PRIOR_ROWS = 10.0  # spread over a whole table (BDeu), so that graphs which no data can tell apart get the same bits
RIDGE = 0.01  # keeps a logit finite where the parents tell the levels apart exactly
STEPS = 15  # of Newton's method
CONVERGED = 0.5  # nats that a further step would save
EDGE = 1e-12  # keeps a probability off 0 and 1


class Coded(NamedTuple):
    bits: float
    chances: Array  # by row and level, under the usual mechanism
    by_row: Array  # the bits of each row's level, with its episode's departure
    parameters: Array  # of the usual mechanism: chances by combination and level, or coefficients by line and level


def by_table(level: Indices, count: int, combination: Indices, possible: float, panel: Panel, free: Mask) -> Coded:
    """`combination` numbers those of the `possible` combinations that occur. An episode may have its own table."""
    shape = len(free), combination.max() + 1, count
    counts = np.bincount(np.ravel_multi_index((panel.episode, combination, level), shape), minlength=np.prod(shape))
    tables = counts.reshape(shape).astype(float)
    prior = PRIOR_ROWS / (possible * count)

    def bits(tables: Array) -> Array:
        cells = (gammaln(tables + prior) - gammaln(prior)).sum(axis=-1)
        margins = gammaln(tables.sum(axis=-1) + count * prior) - gammaln(count * prior)
        return (margins - cells).sum(axis=-1) / np.log(2)

    def chances(tables: Array) -> Array:
        return (tables + prior) / (tables + prior).sum(axis=-1, keepdims=True)

    departs, own = np.zeros(len(free), dtype=bool), np.zeros(len(free))
    if free.any():
        own = bits(tables) + naming_bits(len(free))
    while (open_ := free & ~departs).any():  # the one that differs most first, as it makes the others look different
        rest = tables[~departs].sum(axis=0)
        savings = np.where(open_, bits(rest) - bits(rest - tables) - own, 0)
        if savings.max() <= 0:
            break
        departs |= savings > savings.max() / 2 if (~departs).sum() > 2 else np.arange(len(free)) == savings.argmax()
    usual = tables[~departs].sum(axis=0)
    holding = np.where(departs[:, None, None], chances(tables), chances(usual))
    by_row = -np.log2(holding[panel.episode, combination, level])
    return Coded(float(bits(usual) + own[departs].sum()), chances(usual)[combination], by_row, chances(usual))


def by_logit(level: Indices, count: int, design: Array, panel: Panel, free: Mask) -> Coded:
    """`design` has a line for each function of the parents. An episode may have its own shares of the levels."""
    n = len(level)
    design = np.vstack([np.ones(n), design])
    is_level = np.eye(count)[level]
    coefficients = _logit(is_level, design, np.zeros((n, count)))
    logits, offsets, costs = design.T @ coefficients, np.zeros((len(free), count)), np.zeros(len(free))
    if free.any():
        offsets, costs = _own_shares(is_level, logits, panel, free)
    if offsets.any():
        coefficients = _logit(is_level, design, offsets[panel.episode])
        logits = design.T @ coefficients
    by_row = -log_softmax(logits + offsets[panel.episode], axis=1)[np.arange(n), level] / np.log(2)
    bits = by_row.sum() + costs.sum() + len(design) * (count - 1) / 2 * np.log2(n / count)
    return Coded(float(bits), np.exp(log_softmax(logits, axis=1)), by_row, coefficients)


def _own_shares(is_level: Array, logits: Array, panel: Panel, free: Mask) -> tuple[Array, Array]:
    """By episode: what it adds to each level's logit, if that pays, and the cost. Found by iterative scaling."""

    def sums(values: Array) -> Array:
        return np.add.reduceat(values, panel.starts[:-1])

    def bits(offsets: Array) -> Array:
        return -sums(is_level * log_softmax(logits + offsets[panel.episode], axis=1)).sum(axis=1) / np.log(2)

    offsets = np.zeros((len(free), is_level.shape[1]))
    for _ in range(3):
        expected = sums(np.exp(log_softmax(logits + offsets[panel.episode], axis=1)))
        offsets += np.log((sums(is_level) + 0.5) / (expected + 0.5))
    costs = naming_bits(len(free)) + (is_level.shape[1] - 1) / 2 * np.log2(panel.sizes)
    pays = free & (bits(0 * offsets) - bits(offsets) > costs)
    return offsets * pays[:, None], costs * pays


def _logit(is_level: Array, design: Array, offsets: Array) -> Array:
    """Newton's method. The coefficients are by line and level; those of the first level stay at 0."""
    p, count = len(design), is_level.shape[1]
    point, step, last = np.zeros((p, count)), np.zeros((p, count)), np.inf
    point[0] = np.log((is_level.sum(axis=0) + 0.5) / (is_level[:, 0].sum() + 0.5))
    for _ in range(STEPS):
        logs = log_softmax(design.T @ (point + step) + offsets, axis=1)
        nats = -np.vdot(is_level, logs) + RIDGE / 2 * np.sum((point + step) ** 2)
        if not nats < last:
            step /= 2
            continue
        point, last = point + step, nats
        chances = np.exp(logs[:, 1:]).T
        gradient = (chances - is_level[:, 1:].T) @ design.T + RIDGE * point[:, 1:].T
        weighted = (chances[:, None] * design).reshape(-1, design.shape[1])
        hessian = RIDGE * np.eye(len(weighted)) - weighted @ weighted.T
        for k, block in enumerate(np.split(weighted @ design.T, count - 1)):
            hessian[k * p : (k + 1) * p, k * p : (k + 1) * p] += block
        step[:, 1:] = -np.linalg.solve(hessian, gradient.ravel()).reshape(-1, p).T
        if -np.vdot(gradient.T, step[:, 1:]) / 2 < CONVERGED:
            break
    return point


def normal_residuals(level: Indices, chances: Array, uniform: Array) -> Array:
    """They are standard normal, and independent of the parents, where the chances are right (Dunn and Smyth, 1996)."""
    rows = np.arange(len(level))
    share = chances.cumsum(axis=1)[rows, level] - uniform * chances[rows, level]
    return ndtri(np.clip(share, EDGE, 1 - EDGE))
