"""The default learner's search, on a panel: one graph for all its episodes."""

from functools import cached_property

import numpy as np

from continent.core.knowledge import Constraints
from continent.core.network import Mask
from continent.core.panel import Panel
from continent.core.work import each
from continent.search.climb import climb
from continent.search.greedy import Graph
from continent.search.order import best_graph, loss_under
from continent.splines.hints import Hints
from continent.splines.joint import JointCode
from continent.splines.learner import ORDER_ROWS, Splines
from continent.splines.line_screen import LineScreen
from continent.splines.neighbours import ALL_ARE_NEAR, neighbours
from continent.splines.panel_regression import PanelRegression
from continent.splines.panel_screen import PanelScreen, by_curves
from continent.splines.table_screen import TableScreen
from continent.splines.weighing import Weighing

ORDER_ROWS_PER_EPISODE = 250  # an episode's departure shows which way an edge runs only if it has the rows to show
MOST_ORDER_ROWS = 12_000
MOST_ORDER_CELLS = 3_000_000  # rows times variables; the quick score holds 16 numbers for each
MOST_RESTARTS = 8
AGREEING = 3  # starts that must end at the best graph so far, before the others are spared
RESTART_PAIRS = 1600  # a start costs about the square of the variables, so beyond 40 of them there is only one
TABLE_RESTARTS = 12  # tables cannot tell most directions, so their search has many more dead ends


def joint_code(panel: Panel, learner: Splines, size: int | None = None, share: float = 1.0) -> JointCode:
    """With no departure allowed yet. On a `share` of the rows, an edge costs that share of its bits."""
    edge_bits = share * (np.log2(panel.rows.shape[1]) + learner.min_bits)
    settings = size or learner.size, edge_bits, learner.shaped, learner.scaled, learner.min_effect
    return JointCode(PanelRegression(panel, *settings))


class PanelSearch:
    """Searches one standardised panel. `free` says where departures are allowed, and graphs are in causal order."""

    def __init__(self, panel: Panel, learner: Splines, known: Constraints) -> None:
        self.learner, self.known = learner, known
        self.code = joint_code(panel, learner)
        n, self.d = panel.rows.shape
        wanted = np.clip(ORDER_ROWS_PER_EPISODE * len(panel.sizes), ORDER_ROWS, MOST_ORDER_ROWS)
        sample = panel.where(panel.thinning(min(wanted, MOST_ORDER_CELLS // self.d)))
        if (sample.varied.any(axis=0) != panel.varied.any(axis=0)).any():
            sample = panel
        is_whole = len(sample.rows) == n
        self.judge = self.code if is_whole else joint_code(sample, learner, learner.size // 2, len(sample.rows) / n)
        self.screened = (self.code if self.d <= ALL_ARE_NEAR else self.judge).regression
        self.near = neighbours(self.screened.panel, self.screened.basis, known)
        self._screens: dict[bytes, PanelScreen] = {}

    def sketch(self, free: Mask) -> Graph:
        """By the quick score. If the curves differ between episodes, lines get a try, and may guide the search."""
        graph = self._from_several_starts(self._screen(free))
        code = self.code.with_free(free)
        if self.d > ALL_ARE_NEAR or not any(code.is_reshaped(node, parents) for node, parents in graph.items()):
            return graph
        lines = PanelScreen.of(LineScreen(code.panel, code.regression.edge_bits, self.known))
        rival = self._from_several_starts(lines) if lines.n else graph
        if loss_under(code.bits, graph, rival) >= 0:
            return graph
        self._screens[_alone(free).tobytes()] = lines
        return rival

    def _from_several_starts(self, screen: PanelScreen) -> Graph:
        """With linear mechanisms, a single one often ends far from the best order."""
        rng = np.random.default_rng(0)
        orders = [list(range(self.d))]
        restarts = TABLE_RESTARTS if self._tables else min(MOST_RESTARTS, RESTART_PAIRS // self.d**2)
        orders += [rng.permutation(self.d).tolist() for _ in range(restarts)]
        graphs, bits = [], []
        for order in orders:
            graph = best_graph(self.known.allowed_order(order), screen.select, screen.loss, self.near)
            graphs.append(graph)
            bits.append(round(sum(screen.bits(node, parents) for node, parents in graph.items()), 2))
            if graphs.count(graphs[bits.index(min(bits))]) == AGREEING:
                break
        return graphs[bits.index(min(bits))]

    def refine(self, free: Mask, start: Graph) -> Graph:
        """Order by the full score on a sample, and prune on all rows."""
        screen, code, judge = self._screen(free), self.code.with_free(free), self.judge.with_free(free)
        on_sample = Weighing(judge, screen=screen)

        def loss(graph: Graph, move: Graph) -> float:
            return np.inf if on_sample.is_hopeless(graph, move) else loss_under(judge.bits, graph, move)

        each("Checking the fits", lambda node: on_sample.is_plain(node, start[node]), start)  # most are needed below
        proposed = best_graph(list(start), screen.select, loss, self.near)
        weighing = Weighing(code)
        pruned = each(
            "Pruning", lambda node: weighing.pruned(node, proposed[node], self.known.required(node)), proposed
        )
        graph: Graph = {}
        for node, parents in zip(proposed, pruned):
            graph[node] = weighing.without_stand_ins(node, parents, graph, self.known, self.learner.min_bits)
        return graph

    def climbed(self, graph: Graph, code: JointCode) -> Graph:
        weighing = Weighing(code, screen=self._screen(code.free))
        return climb(graph, weighing.loss, Hints(code, self.near), self.known)

    @cached_property
    def _tables(self) -> PanelScreen | None:
        if self.d > ALL_ARE_NEAR or not all(column.has_levels for column in self.code.columns):
            return None
        edge_bits = self.code.regression.edge_bits
        return PanelScreen.of(TableScreen(self.code.panel.rows, edge_bits, self.known))

    def _screen(self, free: Mask) -> PanelScreen:
        if self._tables:
            return self._tables
        alone = _alone(free)
        if alone.tobytes() not in self._screens:
            panel, basis, edge_bits = self.screened.panel, self.screened.basis, self.code.regression.edge_bits
            self._screens[alone.tobytes()] = by_curves(panel, basis, alone, edge_bits, self.known, self.near)
        return self._screens[alone.tobytes()]


def _alone(free: Mask) -> Mask:
    """By episode: may it depart in every variable?"""
    return np.logical_and.reduce(free, axis=1)
