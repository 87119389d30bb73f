"""What to hold equal, so that a contrast in some causes is their total effect on an outcome."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from itertools import chain

import networkx as nx
import numpy as np
import pandas as pd

from continent.answers.supported import Supported
from continent.core.findings import Delays
from continent.data.panel import Panel
from continent.model.constants import TOSS_UP, Splines
from continent.model.mechanisms import fit_mechanism
from continent.stream.stream import Stream

LEANING = 3.0  # bits from which a variable is taken to come before a cause. To come after it takes `TOSS_UP`
BEYOND_AN_EDGE = 2 * TOSS_UP  # a smaller margin may rest on one absent edge, and two paths that cancel hide one
MOST_FURTHER = 20  # variables beyond those that the graph calls for; it bounds the time
ROWS_PER_FURTHER = 20  # with fewer, a variable would add more noise than it takes away
COMPLETE = 0.8  # of the rows must have all the further variables
MOST_EPISODES = 50  # each is a level of its own; of more, only their contexts are
FEWEST_BATCHES = 8  # from so many on, episodes in which the cause is fixed count as one observation each


class Adjustment:
    """Edges have their `margin` and their `lags`, the strongest first. An own past is a loop."""

    def __init__(
        self,
        stream: Stream,
        graph: nx.DiGraph,
        causes: list[int],
        outcome: int,
        parts: list[int],
        least: float = TOSS_UP,
    ) -> None:
        """A variable follows from the causes or the outcome if the edge to it has the `least` margin."""
        self.stream, self.graph, self.causes, self.outcome, self.parts = stream, graph, causes, outcome, parts
        self.panel = stream.findings.panel
        self.keep = np.isin(self.panel.episode, parts) & self.panel.observed[:, [outcome, *causes]].all(axis=1)

        ends = {*causes, outcome}
        self.on_the_way = (_reached(graph, causes) & {outcome, *nx.ancestors(graph, outcome)}) - {*causes}
        leading = nx.subgraph_view(graph, filter_edge=lambda a, b: a not in ends or graph[a][b]["margin"] >= least)
        self.later = ends | _reached(leading, ends)
        needed = sorted({*chain(*(graph.pred[j] for j in ends | self.on_the_way))} - self.later)
        self.held = needed + self._further(needed)

    def rivals(self) -> list["Adjustment"]:
        """Where directions are open: with fewer variables taken to come before the causes, and with more."""
        graph, fewer = self.graph, copy(self)
        leaning = {a for cause in self.causes for a, own in graph.pred[cause].items() if own["margin"] >= LEANING}
        tied = {other for cause in self.causes for other in nx.all_neighbors(graph, cause)}
        is_open = tied.intersection(self.held) - leaning | set(graph.succ[self.outcome]).intersection(self.held)
        later = is_open | _reached(nx.restricted_view(graph, self.causes, []), is_open)
        fewer.held = [j for j in self.held if j not in later]
        more = Adjustment(self.stream, graph, self.causes, self.outcome, self.parts, BEYOND_AN_EDGE)
        return [own for own in (fewer, more) if set(own.held) != set(self.held)]

    def _further(self, needed: list[int]) -> list[int]:
        """An absent edge is no evidence. So all else that comes before is held too, the best predictors first."""
        others = [j for j in range(self.panel.rows.shape[1]) if j not in self.later and j not in needed]
        table = pd.DataFrame(self.panel.rows[self.keep])
        with np.errstate(divide="ignore", invalid="ignore"):
            ties = sum(table[others].corrwith(table[j]).abs().fillna(0) for j in (self.outcome, *self.causes))
        is_complete = table[needed].notna().all(axis=1)
        least, most = COMPLETE * is_complete.sum(), min(MOST_FURTHER, len(table) // ROWS_PER_FURTHER)
        chosen: list[int] = []
        for j in pd.Series(ties, index=others, dtype=float).sort_values(ascending=False, kind="stable").index:
            if len(chosen) < most and table[j].nunique() > 1 and (is_complete & table[j].notna()).sum() >= least:
                is_complete &= table[j].notna()
                chosen.append(j)
        return chosen

    def regression(self) -> Supported:
        """Of the outcome on the causes and all that is held. Beyond the variables, one more column may be the batch."""
        panel, parents, delays = self._with_batches(), [*self.causes, *self.held], self._delays()
        parents += range(self.panel.rows.shape[1], panel.rows.shape[1])
        learner = self.stream.settings.learner
        settings = learner if isinstance(learner, Splines) else Splines()
        aligned = panel.aligned(delays, self.outcome)
        mechanism = fit_mechanism(aligned, tuple(self.parts), self.outcome, tuple(parents), settings)
        levels = self.stream.columns.levels.get(self.stream.variables[self.outcome], [])
        breaks = self.stream.findings.break_rows(self.outcome)
        return Supported(self.outcome, mechanism, panel, tuple(self.parts), len(levels), delays, breaks)

    def _with_batches(self) -> Panel:
        """The episode may be a common cause. But if it was selected on what follows, to hold it would bias that."""
        findings, panel = self.stream.findings, self.panel
        if not panel.varied[np.ix_(self.parts, self.causes)].any(axis=0).all():
            is_clustered = len(self.parts) >= FEWEST_BATCHES and panel.units is None
            return replace(panel, units=panel.episode) if is_clustered else panel
        if len(self.parts) == 1:
            return panel
        selected = {j for part in self.parts if (found := findings.evidence(part)) for j in found.selected_on}
        is_fair = selected.isdisjoint(self.later) and len(self.parts) <= MOST_EPISODES
        with_batch = panel.with_column((panel.episode if is_fair else findings.labels[panel.episode]).astype(float))
        return replace(with_batch, categories=np.append(panel.categories, True))

    def _delays(self) -> Delays:
        """By variable: after how many rows it bears on the outcome, along the paths that lead there."""
        graph, inside = self.graph, {*self.causes, *self.on_the_way}
        lags: Delays = {self.outcome: (0,)}
        towards = graph.subgraph({*inside, *self.held, self.outcome}).reverse()
        for effect in (own for own in nx.bfs_tree(towards, self.outcome) if own in lags):
            for cause in towards.succ[effect] if effect not in self.held else ():
                if cause not in (effect, self.outcome) and not (effect in self.causes and cause in inside):
                    total = [own + later for own in graph[cause][effect]["lags"] for later in lags[effect]]
                    lags[cause] = tuple(dict.fromkeys([*lags.get(cause, ()), *total]))
        delays = {j: own for j, own in lags.items() if own != (0,) and j not in self.on_the_way}
        loops = [own for own in nx.strongly_connected_components(graph) if not own.isdisjoint(self.on_the_way)]
        if graph.has_edge(self.outcome, self.outcome):
            delays[self.outcome] = graph[self.outcome][self.outcome]["lags"]
        if any(len(own) > 1 for own in loops) or any(graph.has_edge(j, j) for j in self.on_the_way - {self.outcome}):
            longest = max(lag for own in loops for *_, lags in graph.subgraph(own).edges(data="lags") for lag in lags)
            delays[self.outcome] = tuple(sorted({*delays.get(self.outcome, ()), *range(1, longest + 3)}))
        return delays


def _reached(graph: nx.DiGraph, starts: Iterable[int]) -> set[int]:
    return {later for start in starts for later in nx.descendants(graph, start)}
