"""Which further parents are worth a full fit: those that go with the noise's mean or spread, alone or as a product."""

from collections.abc import Sequence

import numpy as np

from continent.core.network import SMALLEST, Array, Mask, Parents
from continent.core.panel import Panel
from continent.splines.departures import naming_bits
from continent.splines.joint import JointCode

SIZE = 4  # functions per variable
PRODUCT_SIZE = 2  # of those, for products and for single episodes
MOST_HINTS = 3  # for each node and round
SHARE = 0.25  # a hint is followed up if it promises this share of what an edge must save; the refit often adds more
RIDGE = 1e-6


class Hints:
    def __init__(self, code: JointCode, near: Sequence[Parents]) -> None:
        self.code, self.near = code, near
        self._known: dict[tuple[int, Parents], list[Parents]] = {}

    def __call__(self, node: int, parents: Parents, barred: Parents) -> list[Parents]:
        if (node, parents) not in self._known:
            self._known[node, parents] = self._best_first(node, parents) if self.code.can_fit(node, parents) else []
        return [more for more in self._known[node, parents] if not more & barred][:MOST_HINTS]

    def _best_first(self, node: int, parents: Parents) -> list[Parents]:
        parts, regression, _ = self.code.fit(node, parents)
        variables = sorted(self.near[node] | parents)
        if not variables:
            return []
        design = regression.basis.all_lines(variables, min(SIZE, regression.size))
        design = regression.panel.centred(design * regression.panel.observed.T[variables, None])  # 0 in a gap
        d, _, n = design.shape
        noise = _standard(regression.noise_of(parts))
        least = SHARE * (regression.edge_bits + regression.min_effect * n)

        new = _apart_from(parts.memory.innovations(design) / parts.scale.values, np.isin(variables, [*parents]))
        alone = _promise(new, noise) + _promise(design, _standard(np.abs(noise)))
        alone += _promise_by_episode(new[:, :PRODUCT_SIZE], noise, regression.panel)
        hints = {frozenset([j]): bits for j, bits in zip(variables, alone)}
        by_pair = _product_promise(design[:, :PRODUCT_SIZE], noise)
        for first, second in np.argwhere(np.triu(by_pair > least + np.log2(d), 1)).tolist():
            more = frozenset([variables[first], variables[second]]) - parents
            hints[more] = max(hints.get(more, 0), by_pair[first, second] / max(len(more), 1))
        worthwhile = [more for more, bits in hints.items() if bits > least and more and not more & {node, *parents}]
        return sorted(worthwhile, key=lambda more: -round(hints[more], 2))


def _standard(values: Array) -> Array:
    return (values - values.mean()) / (values.std() + SMALLEST)


def _apart_from(design: Array, is_parent: Mask) -> Array:
    """What the parents' functions leave of each function."""
    lines = design.reshape(-1, design.shape[2])
    known = design[is_parent].reshape(-1, design.shape[2])
    coefficients = np.linalg.solve(known @ known.T + RIDGE * lines.shape[1] * np.eye(len(known)), known @ lines.T)
    return (lines - coefficients.T @ known).reshape(design.shape)


def _promise(design: Array, noise: Array) -> Array:
    """By variable: about the bits that its functions would save of this noise, each where it pays."""
    savings = (design @ noise) ** 2 / ((design**2).sum(axis=2) + RIDGE * len(noise)) / (2 * np.log(2))
    return np.maximum(savings - np.log2(len(noise)) / 2, 0).sum(axis=1)


def _promise_by_episode(design: Array, noise: Array, panel: Panel) -> Array:
    """The same with a curve for each episode, as opposite effects cancel in the whole."""
    products, energies = (np.add.reduceat(values, panel.starts[:-1], axis=2) for values in (design * noise, design**2))
    savings = products**2 / (energies + RIDGE * panel.sizes) / (2 * np.log(2))
    return np.maximum(savings - np.log2(panel.sizes) / 2 - naming_bits(len(panel.sizes)), 0).sum(axis=(1, 2))


def _product_promise(design: Array, noise: Array) -> Array:
    """By pair of variables: the same for the best product of their functions."""
    d, size, n = design.shape
    lines = design.reshape(-1, n)
    savings = ((lines * noise) @ lines.T) ** 2 / (lines**2 @ (lines**2).T + RIDGE * n) / (2 * np.log(2))
    return savings.reshape(d, size, d, size).max(axis=(1, 3)) - np.log2(n) / 2
