"""Among many variables, the few with which each may share an edge. The search looks at no other pair.

All variables are regressed on the others at once, by matching pursuit: each takes those that go best with what is left
of it. One product of two matrices serves a whole round.
"""

import numpy as np

from continent.core.knowledge import Constraints
from continent.core.network import Array, Indices, Parents
from continent.core.panel import Panel
from continent.search.order import everyone
from continent.splines.basis import Basis
from continent.splines.learner import SCREEN_SIZE

ALL_ARE_NEAR = 32  # up to so many variables, one Gram matrix of all is cheaper than this
ROUNDS = 4
PER_ROUND = 3  # near copies of a parent may look better than the parent itself
NO_LENGTH = 1e-6  # of a line that is constant inside each episode
RIDGE = 1e-4  # well above the rounding of single precision


def neighbours(panel: Panel, basis: Basis, known: Constraints) -> list[Parents]:
    """By variable of a standardised panel. Each is its neighbours' neighbour."""
    d = panel.rows.shape[1]
    if d <= ALL_ARE_NEAR:
        return everyone(d)
    width = min(SCREEN_SIZE, basis.size)
    design = np.array([_unit(panel.centred(basis.lines(j, width))).astype(np.float32) for j in range(d)])
    sizes = np.zeros((d, d), dtype=np.int64)  # by effect and candidate: how many of its functions are in use
    residuals = design[:, 0].copy()
    correlations = (residuals @ residuals.T).astype(float)
    for _ in range(ROUNDS):
        for node in _take_best(sizes, design, residuals, correlations):
            residuals[node] = _left(design[node, 0], design[np.arange(width) < sizes[node, :, None]])
    spreads = panel.centred(np.abs(residuals)).astype(design.dtype)  # these show products and changes of scale
    _take_best(sizes, design, spreads, np.eye(d))

    near = (sizes > 0) | (sizes > 0).T
    for cause, effect in known.required_edges:
        near[cause, effect] = near[effect, cause] = True
    return [frozenset(np.flatnonzero(own).tolist()) for own in near]


def _take_best(sizes: Indices, design: Array, residuals: Array, correlations: Array) -> list[int]:
    """Give each variable the further candidates that would save most of its residuals. Returns those that got any."""
    d, width, n = design.shape
    shares = (_unit(residuals) @ design.reshape(-1, n).T).reshape(d, d, width) ** 2
    costs = np.arange(1, width + 1) / 2 * np.log2(n) + np.log2(d)
    grown = []
    for node in range(d):
        shares[node, :, 0] /= _news(correlations, np.flatnonzero(sizes[node]))
        savings = n * np.cumsum(shares[node], axis=1) / (2 * np.log(2)) - costs
        savings[node] = savings[sizes[node] > 0] = 0
        best = savings.max(axis=1)
        taken = [j for j in np.argsort(-best, kind="stable")[:PER_ROUND] if best[j] > 0]
        if taken:
            sizes[node, taken] = savings[taken].argmax(axis=1) + 1
            grown.append(node)
    return grown


def _news(correlations: Array, taken: Indices) -> Array:
    """By variable: the share of it that those already taken leave. A parent adds little to its near copies."""
    with_taken = correlations[taken]
    weights = np.linalg.solve(with_taken[:, taken] + RIDGE * np.eye(len(taken)), with_taken)
    return np.maximum(1 - (weights * with_taken).sum(axis=0), RIDGE)


def _left(y: Array, lines: Array) -> Array:
    coefficients = np.linalg.solve(lines @ lines.T + RIDGE * np.eye(len(lines)), lines @ y)
    return y - coefficients.astype(np.float32) @ lines


def _unit(lines: Array) -> Array:
    return lines / (np.linalg.norm(lines, axis=1, keepdims=True) + NO_LENGTH)
