"""A second quick score: straight lines, with slopes and a noise of their own in every episode.

It sees no curves. But no change of a mechanism can mislead it, whereas pooled slopes cancel and call for false edges.
"""

import numpy as np

from continent.core.knowledge import Constraints
from continent.core.network import Array, Parents
from continent.core.panel import Panel
from continent.splines.screen import Selector

RIDGE = 1e-6  # of a standardised variable's variance: all that is left of one that an episode holds still
ROWS_PER_VARIABLE = 3  # a smaller episode could fit anything


class LineScreen(Selector):
    def __init__(self, panel: Panel, edge_bits: float, known: Constraints) -> None:
        d = panel.rows.shape[1]
        episodes = np.split(panel.centred(panel.rows.T), panel.starts[1:-1], axis=1)
        large = [lines for lines in episodes if lines.shape[1] >= ROWS_PER_VARIABLE * d]
        self.sizes = np.array([lines.shape[1] for lines in large])
        covariances = [lines @ lines.T / lines.shape[1] + RIDGE * np.eye(d) for lines in large]
        self.covariances = np.reshape(covariances, (-1, d, d))
        super().__init__(np.arange(d), edge_bits + np.log2(self.sizes).sum() / 2, known)
        self.n = int(self.sizes.sum())
        self._bits: dict[tuple[int, Parents], float] = {}

    def bits(self, node: int, parents: Parents) -> float:
        if (node, parents) not in self._bits:
            variances = self._given(parents)[:, node, node]
            self._bits[node, parents] = self.sizes @ np.log2(variances) / 2 + self.edge_bits * len(parents)
        return self._bits[node, parents]

    def _gains(self, node: int, parents: Parents) -> Array:
        left = self._given(parents)
        variances = np.maximum(np.diagonal(left, axis1=1, axis2=2), RIDGE)
        shares = left[:, node] ** 2 / (variances * variances[:, [node]])
        return -self.sizes @ np.log2(np.maximum(1 - shares, RIDGE)) / 2

    def _given(self, parents: Parents) -> Array:
        """By episode: the covariances of what these leave of all variables."""
        columns = sorted(parents)
        with_parents = self.covariances[:, columns]
        slopes = np.linalg.solve(with_parents[:, :, columns], with_parents)
        return self.covariances - with_parents.transpose(0, 2, 1) @ slopes
