"""The quick score on a panel, after some episodes have lost their own means, and each noise its memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from continent.core.knowledge import Constraints
from continent.core.network import Array, Mask, Parents
from continent.core.panel import Panel
from continent.core.work import each
from continent.search.greedy import Graph
from continent.search.order import loss_under
from continent.splines.basis import Basis
from continent.splines.learner import SCREEN_SIZE
from continent.splines.memory import Memory
from continent.splines.noise import TINY
from continent.splines.regression import residuals_of
from continent.splines.screen import Screen, Selector

MEMORIES = np.array([0.0, 0.5, 0.75, 0.9, 0.97])  # the quick score needs a Gram matrix for each, so it rounds to these
PILOT_SIZE = 4  # functions per variable in the regression on all others that gives a first idea of the noise's memory


@dataclass(frozen=True)
class PanelScreen:
    screens: dict[int, Selector]  # by node
    n: int

    @classmethod
    def of(cls, screen: Selector) -> "PanelScreen":
        """One for all nodes."""
        return cls(dict.fromkeys(screen.place, screen), screen.n)

    def select(self, node: int, allowed: set[int]) -> Parents:
        return self.screens[node].select(node, allowed)

    def bits(self, node: int, parents: Parents) -> float:
        return self.screens[node].bits(node, parents)

    def loss(self, graph: Graph, rival: Graph) -> float:
        return loss_under(self.bits, graph, rival)

    def loss_by_row(self, graph: Graph, rival: Graph) -> float:
        """Parents that are not near their child count for nothing, in both graphs."""
        near = [{node: own[node].intersection(self.screens[node].place) for node in rival} for own in (graph, rival)]
        return self.loss(*near) / self.n


def by_curves(
    panel: Panel, basis: Basis, alone: Mask, edge_bits: float, known: Constraints, near: Sequence[Parents]
) -> PanelScreen:
    """The `alone` episodes may have means of their own. No Gram matrix spans more than a node and those `near` it."""
    d = panel.rows.shape[1]
    width = min(SCREEN_SIZE, basis.size)
    lines = [_centred(basis.lines(j, width), panel, alone) for j in range(d)]
    set_by_episodes = np.flatnonzero(~panel.varied.any(axis=0)).tolist()
    no_parents = {(cause, effect) for effect in set_by_episodes for cause in near[effect]}
    known = replace(known, forbidden_edges=known.forbidden_edges | (no_parents - known.required_edges))
    responses = {j: min(width, len(basis.knots[j]) - 1) for j in np.flatnonzero(panel.categories).tolist()}
    floors = {j: _floor(panel.rows[:, j], count) for j, count in responses.items()}

    circles: dict[Parents, list[int]] = {}  # some variables, and the nodes that look among just these
    for node in range(d):
        circles.setdefault(near[node] | {node}, []).append(node)

    def by_node(circle: Parents) -> dict[int, Selector]:
        among, nodes = sorted(circle), circles[circle]
        design = np.array([lines[j] for j in among])
        rhos = _memories(design, [among.index(node) for node in nodes], panel)
        by_rho = {rho: Screen(_whitened(design, rho, panel), width, edge_bits, known, among) for rho in set(rhos)}
        for screen in by_rho.values():
            screen.responses, screen.floors = responses, floors
        return {node: by_rho[rho] for node, rho in zip(nodes, rhos)}

    screens = {node: screen for own in each("Screening", by_node, circles) for node, screen in own.items()}
    return PanelScreen(screens, len(panel.rows))


def _floor(category: Array, responses: int) -> float:
    """The further variance at which even a perfect fit of a category's responses saves just its entropy."""
    shares = np.unique(category, return_counts=True)[1] / len(category)
    entropy = -shares @ np.log2(shares)
    return float(1 / (2 ** (2 * entropy / responses) - 1))


def _centred(lines: Array, panel: Panel, alone: Mask) -> Array:
    """These episodes lose their own means, and the others the mean that they have together."""
    sums = np.add.reduceat(lines, panel.starts[:-1], axis=1)
    means = sums / panel.sizes
    if not alone.all():
        means[:, ~alone] = sums[:, ~alone].sum(axis=1, keepdims=True) / panel.sizes[~alone].sum()
    return lines - np.repeat(means, panel.sizes, axis=1)


def _whitened(design: Array, rho: float, panel: Panel) -> Array:
    """By row, and with the variables' functions side by side."""
    lines = Memory(rho, panel.follows).innovations(design.reshape(-1, design.shape[2]))
    sizes = np.sqrt(np.einsum("kn,kn->k", lines, lines) / lines.shape[1])
    return (lines / np.maximum(sizes, TINY)[:, None]).T


def _memories(design: Array, places: list[int], panel: Panel) -> list[float]:
    """For some of the design's variables: about how much of their noise carries over from one row to the next."""
    if not any(Memory.of(design[place, 0], panel).rho for place in places):
        return [0.0] * len(places)
    pilot = design[:, :PILOT_SIZE]
    residuals = residuals_of(pilot.reshape(-1, pilot.shape[2]).T, pilot.shape[1])
    rhos = np.array([Memory.of(residuals[:, place], panel).rho for place in places])
    nearest = np.abs(np.arctanh(rhos)[:, None] - np.arctanh(MEMORIES)).argmin(axis=1)
    return MEMORIES[nearest].tolist()
