"""The default learner's search, on a panel: one graph for all its episodes."""

from dataclasses import replace

import numpy as np

from continent.core.knowledge import Constraints
from continent.core.network import Array, Mask, Parents
from continent.core.panel import Panel
from continent.search.greedy import Graph
from continent.search.order import improve_order, order_bits
from continent.splines.basis import Basis
from continent.splines.joint import JointCode
from continent.splines.learner import ORDER_ROWS, SCREEN_SIZE, Splines
from continent.splines.memory import Memory
from continent.splines.noise import TINY
from continent.splines.panel_regression import PanelRegression
from continent.splines.regression import residuals_of
from continent.splines.screen import Screen
from continent.splines.weighing import Weighing

ORDER_ROWS_PER_EPISODE = 250  # an episode's departure shows which way an edge runs only if it has the rows to show
MOST_ORDER_ROWS = 12_000
MOST_RESTARTS = 8
RESTART_PAIRS = 1600  # a start costs about the square of the variables, so beyond 40 of them there is only one
MEMORIES = np.array([0.0, 0.5, 0.75, 0.9, 0.97])  # the quick score needs a Gram matrix for each, so it rounds to these
PILOT_SIZE = 4  # functions per variable in the regression on all others that gives a first idea of the noise's memory


def joint_code(panel: Panel, learner: Splines, size: int | None = None, share: float = 1.0) -> JointCode:
    """With no departure allowed yet. On a `share` of the rows, an edge costs that share of its bits."""
    edge_bits = share * (np.log2(panel.rows.shape[1]) + learner.min_bits)
    settings = size or learner.size, edge_bits, learner.shaped, learner.scaled, learner.min_effect
    return JointCode(PanelRegression(panel, *settings))


class PanelSearch:
    """Searches one standardised panel, under any choice of where departures are allowed."""

    def __init__(self, panel: Panel, learner: Splines, known: Constraints) -> None:
        self.panel, self.learner, self.known = panel, learner, known
        self.code = joint_code(panel, learner)
        wanted = np.clip(ORDER_ROWS_PER_EPISODE * len(panel.sizes), ORDER_ROWS, MOST_ORDER_ROWS)
        sample = panel.where(panel.thinning(wanted))
        if (sample.varied.any(axis=0) != panel.varied.any(axis=0)).any():
            sample = panel
        self.judge = joint_code(sample, learner, learner.size // 2, len(sample.rows) / len(panel.rows))

    def search(self, free: Mask, start: Graph | None = None) -> tuple[Graph, JointCode]:
        """As for one table: order by the quick score, then by the full score on a sample, and prune on all rows.

        A graph lists its nodes in causal order, and the search may `start` from that of an earlier one.
        """
        self.code, self.judge = self.code.with_free(free), self.judge.with_free(free)
        regression = self.code.regression
        screen = PanelScreen(self.panel, regression.basis, free.all(axis=1), regression.edge_bits, self.known)
        order = list(start) if start else self._quick_order(screen)
        order = improve_order(order, screen.select, self.judge.bits)
        weigh = Weighing(self.code)
        graph: Graph = {}
        for place, node in enumerate(order):
            graph[node] = weigh.settled(
                node, screen.select(node, set(order[:place])), graph, self.known, self.learner.min_bits
            )
        return graph, self.code

    def _quick_order(self, screen: "PanelScreen") -> list[int]:
        """The best of several starts. With linear mechanisms, a single one often ends far from the best order."""
        d = self.panel.rows.shape[1]
        rng = np.random.default_rng(0)
        starts = [self.known.first_order(d)]
        starts += [rng.permutation(d).tolist() for _ in range(min(MOST_RESTARTS, RESTART_PAIRS // d**2))]
        orders = [improve_order(order, screen.select, screen.bits) for order in starts]
        return min(orders, key=lambda order: round(order_bits(order, screen.select, screen.bits), 2))


class PanelScreen:
    """The quick score, after the `alone` episodes have lost their own means, and each variable's noise its memory."""

    def __init__(self, panel: Panel, basis: Basis, alone: Mask, edge_bits: float, known: Constraints) -> None:
        width = min(SCREEN_SIZE, basis.size)
        design = _centred(basis.design(width), panel, alone)
        set_by_episodes = np.flatnonzero(~panel.varied.any(axis=0)).tolist()
        no_parents = {(cause, effect) for effect in set_by_episodes for cause in range(panel.rows.shape[1])}
        known = replace(known, forbidden_edges=known.forbidden_edges | (no_parents - known.required_edges))

        rhos = _memories(design, width, panel)
        screens = {}
        for rho in set(rhos):
            whitened = Memory(rho, panel.follows).innovations(design.T).T
            sizes = np.sqrt(np.mean(whitened**2, axis=0))
            screens[rho] = Screen(whitened / np.maximum(sizes, TINY), width, edge_bits, known)
            screens[rho].responses = {j: min(width, len(basis.knots[j]) - 1) for j in np.flatnonzero(panel.categories)}
        self.screens = [screens[rho] for rho in rhos]

    def select(self, node: int, allowed: set[int]) -> Parents:
        return self.screens[node].select(node, allowed)

    def bits(self, node: int, parents: Parents) -> float:
        return self.screens[node].bits(node, parents)


def _centred(design: Array, panel: Panel, alone: Mask) -> Array:
    """These episodes lose their own means, and the others the mean that they have together."""
    sums = np.add.reduceat(design, panel.starts[:-1])
    means = sums / panel.sizes[:, None]
    if not alone.all():
        means[~alone] = sums[~alone].sum(axis=0) / panel.sizes[~alone].sum()
    return design - means[panel.episode]


def _memories(design: Array, width: int, panel: Panel) -> list[float]:
    """By variable: about how much of its noise carries over from one row to the next."""
    size = min(PILOT_SIZE, width)
    pilot = design[:, np.arange(design.shape[1]) % width < size]
    rhos = np.array([Memory.of(residuals, panel).rho for residuals in residuals_of(pilot, size).T])
    nearest = np.abs(np.arctanh(rhos)[:, None] - np.arctanh(MEMORIES)).argmin(axis=1)
    return MEMORIES[nearest].tolist()
