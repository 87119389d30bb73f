"""Simulated rows, with some variables set from outside; and how far each mean moves, by the regression."""

from collections.abc import Iterable
from numbers import Integral
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from continent.answers import groups, terms
from continent.answers.adjustment import affordable, delays_towards, descendants, knowledge, known_before
from continent.answers.least_squares import Estimate
from continent.answers.mechanisms import FittedMechanism, Mechanisms
from continent.answers.questions import Settings
from continent.answers.regression import Regression, of_mechanism
from continent.answers.sizes import sizes_of
from continent.core.errors import InputError
from continent.core.network import Array
from continent.core.tuning import TUNING
from continent.core.work import watched
from continent.data.episodes import MIN_ROWS
from continent.stream.stream import Stream

EDGE = 1e-12  # keeps a rank off 0 and 1


class Moved(NamedTuple):
    column: int
    has_path: bool
    by_level: list[Estimate] | None  # a number has one. None if it was not estimated


class System:
    """One mechanism for each variable: those of a context, or with None the usual ones."""

    def __init__(self, stream: Stream, context: int | None) -> None:
        count, d = len(stream.findings.contexts), len(stream.variables)
        if context is not None and not (is_whole(context) and 0 <= context < count):
            raise InputError(f"context: expected a whole number from 0 to {count - 1}, got {context!r}")
        self.stream, self.context, self.is_restless = stream, context, False
        fitted = stream.derived(Mechanisms)
        self.mechanisms = [fitted.of(j, context) for j in watched(range(d), "Fitting mechanisms", d)]
        self.graph = nx.empty_graph(d, nx.DiGraph)
        self.graph.add_edges_from((parent, own.column) for own in self.mechanisms for parent in own.parents)
        loops = nx.condensation(self.graph)
        self.order = [column for loop in nx.topological_sort(loops) for column in sorted(loops.nodes[loop]["members"])]
        place = {column: k for k, column in enumerate(self.order)}
        self.fed_back = {cause for cause, effect in self.graph.edges if place[effect] < place[cause]}

    def earlier(self, column: int) -> set[int]:
        """The variables that it is known not to move, whatever path the graph has to them."""
        return known_before(self.stream.derived(knowledge), column, self.graph)

    def affected(self, settings: Settings) -> list[int]:
        """The variables that follow from those that are set, causes before their effects."""
        reached = set()
        for column in settings:
            reached |= nx.descendants(nx.restricted_view(self.graph, self.earlier(column), []), column)
        return [column for column in self.order if column in reached and column not in settings]

    def ancestors(self, columns: Iterable[int]) -> set[int]:
        return descendants(self.graph.reverse(copy=False), columns)

    def simulate(
        self, n: int, settings: Settings, seed: int, wanted: list[int]
    ) -> tuple[dict[int, Array], dict[int, Array]]:
        """The wanted variables with nothing set, and with these settings. Each row keeps its noise."""
        needed = set(wanted) | self.ancestors(wanted)
        before = self._settled(n, seed, [j for j in self.order if j in needed], {}, None)
        moved = [j for j in self.affected(settings) if j in needed]
        set_rows = {j: np.broadcast_to(values, n).astype(float) for j, values in settings.items()}
        return before, self._settled(n, seed, moved, before | set_rows, before)

    def _settled(
        self, n: int, seed: int, columns: list[int], rows: dict[int, Array], before: dict[int, Array] | None
    ) -> dict[int, Array]:
        """Draw these columns. Feedback goes round halfway each time, or a loop that pushes back hard would swing."""
        fed_back = self.fed_back.intersection(columns)
        rows = {j: np.full(n, np.median(self.mechanisms[j].values).round()) for j in fed_back} | rows
        for round_ in range(TUNING.feedback_rounds):
            means = {j: rows[j].mean() for j in fed_back}
            for j in watched(columns, "Simulating", len(columns)):
                own, ranks = self.mechanisms[j], np.random.default_rng([seed, j]).uniform(EDGE, 1 - EDGE, n)
                drawn = self._draw(own, rows, before, ranks)
                is_halved = round_ and before and j in fed_back and not own.is_stepped
                rows[j] = own.as_recorded((rows[j] + drawn) / 2) if is_halved else drawn
            has_moved = any(abs(rows[j].mean() - mean) > TUNING.settled * rows[j].std() for j, mean in means.items())
            if not fed_back or (round_ and not has_moved):
                return rows
        self.is_restless = True
        return rows

    def _draw(
        self, own: FittedMechanism, rows: dict[int, Array], before: dict[int, Array] | None, ranks: Array
    ) -> Array:
        """One variable's rows. Where rows depend on each other, the regression says what a lasting move does."""
        causes = np.array([rows[j] for j in own.parents]).reshape(-1, len(ranks)).T
        if before is None or own.levels > 2:
            return own.draw(causes, ranks)
        natural, lasting = np.column_stack([before[j] for j in own.parents]), np.zeros(len(ranks))
        at_once, reached = causes.copy(), causes.copy()
        for k, cause in enumerate(own.parents):
            if rows[cause] is before[cause]:
                continue
            start = reached.copy()
            start[:, k] = natural[:, k]
            if (added := sizes_of(self.stream, own).response(cause, start, reached)) is not None:
                at_once[:, k] = natural[:, k]
                reached, lasting = start, lasting + added
        if not lasting.any():
            return own.draw(causes, ranks)
        values = np.unique(own.values)
        if len(values) == 2:
            share = (own.mean(at_once)[:, -1] + lasting - values[0]) / np.ptp(values)
            return values[(ranks > 1 - share).astype(int)]
        drawn = own.draw(at_once, ranks) + lasting
        return drawn.clip(values[0], values[-1]) if own.is_stepped else own.as_recorded(drawn)

    def candidates(self, settings: Settings) -> list[int]:
        """The variables that a path leads to, and then the others that may come later, the most closely tied first."""
        affected, table = self.affected(settings), pd.DataFrame(self.stream.findings.panel.rows)
        earlier = [self.earlier(j) for j in settings]
        ruled_out = {*settings, *affected} | set.intersection(*earlier) | self.ancestors(settings)
        others = [j for j in self.graph if j not in ruled_out and table[j].max() > table[j].min()]
        with np.errstate(all="ignore"):
            ties = pd.concat([table[others].corrwith(table[j]).abs() for j in settings], axis=1).max(axis=1)
        return [*affected, *ties.sort_values(ascending=False, kind="stable").index.tolist()]

    def moves(self, settings: Settings) -> list[Moved]:
        """How far each candidate moves, by the rows: an absent edge is no evidence that a variable stays."""
        affected, columns = set(self.affected(settings)), self.candidates(settings)
        steps = watched(columns[: TUNING.whatif_intervals], "Estimating", len(columns[: TUNING.whatif_intervals]))
        estimates = {j: self._estimates(settings, affected, j) for j in steps}
        return [Moved(j, j in affected, estimates.get(j)) for j in columns]

    def _estimates(self, settings: Settings, affected: set[int], outcome: int) -> list[Estimate] | None:
        """By level, from the episodes that have this system's mechanisms, with all that does not follow held equal."""
        own, panel, graph = self.mechanisms[outcome], self.stream.findings.panel, self.stream.findings.causal_graph()
        on_the_way = {outcome, *(nx.ancestors(self.graph, outcome) & affected)}
        sharing = [set(self.mechanisms[j].parts) for j in on_the_way]
        parts = set.intersection(*sharing) or set(own.parts)
        keep = np.isin(panel.episode, list(parts)) & panel.complete([outcome, *settings])
        causes = [j for j in settings if keep.sum() >= MIN_ROWS and np.ptp(panel.rows[keep, j]) > 0]
        if not causes:
            return None
        pool = set(self.graph) - {outcome, *settings, *affected, *nx.descendants(self.graph, outcome)}
        held, _ = affordable(panel, keep, self.graph, causes, outcome, pool, TUNING.whatif_held)
        grouped = groups.of_effect(self.stream, panel, keep, causes, later={outcome, *affected})
        is_timed = panel.is_in_time and outcome in affected and not panel.cycles[causes].all()
        delays, own_lags = delays_towards(graph, causes[0], outcome, [*causes[1:], *held]) if is_timed else (None, ())
        variables, estimates = [*causes, *held], []
        move = terms.setting({j: settings[j][0] for j in causes})
        for level, values in enumerate(own.outcomes(panel.rows[:, outcome]).T):
            regression = Regression(
                panel,
                np.where(keep, values, np.nan),
                keep,
                variables,
                fixed=list(grouped.held.values()),
                clusters=grouped.clusters,
                delays=delays,
                own_lags=own_lags,
                mechanism=of_mechanism(own, level, variables, is_timed),
                knots=settings,
            )
            estimates.append(regression.contrast(move)[0])
        return estimates if np.isfinite(estimates).all() else None


def is_whole(number: object) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)
