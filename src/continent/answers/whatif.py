"""Simulated rows, with some variables set from outside."""

from collections.abc import Hashable, Mapping
from numbers import Integral
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from continent.answers.responses import response_of
from continent.answers.settings import Settings, settings_of
from continent.answers.summary import worked_out
from continent.answers.supported import Supports, unseen
from continent.answers.wording import listed, value_of
from continent.core.errors import InputError, notify
from continent.core.network import Array
from continent.stream.stream import Stream

MOST_CELLS = 100_000_000  # rows times variables: 800 MB
EDGE = 1e-12  # keeps a rank off 0 and 1
STRAYED = 0.1  # of a variable's simulated rows: a few leave its data even when nothing is set
MOST_ROUNDS = 100  # of feedback: a loop that passes on 0.9 of a move has then settled to 0.6%
SETTLED = 1e-3  # standard deviations by which a round may still move a mean
NAMED_EDGES = 5  # in one warning

Seed = int | np.random.Generator | None


def sample(stream: Stream, n: int, do: Mapping[Any, Any] | None, context: int | None, seed: Seed) -> pd.DataFrame:
    system = System(stream, context)
    most = MOST_CELLS // len(stream.variables)
    if not _is_whole(n) or not 1 <= n <= most:
        raise InputError(f"n: expected a whole number from 1 to {most:,}, got {n!r}")
    settings = settings_of(stream, {} if do is None else do, n)
    rows = system.simulate(n, settings, _generator(seed))
    for doubt in system.doubts(settings, rows):
        notify(doubt)
    later = set(system.graph) - {j for column in settings for j in (column, *nx.ancestors(system.graph, column))}
    if settings and later and not system.affected(settings):
        notify("no edge leaves what is set, so nothing else moves here; that is no evidence, and `effect` estimates it")
    columns = [_in_users_terms(stream, name, values) for name, values in zip(stream.variables, rows.T)]
    return pd.DataFrame(dict(enumerate(columns))).set_axis(pd.Index(stream.variables, tupleize_cols=False), axis=1)


class System:
    """One mechanism for each variable: those of a context, or with None the usual ones."""

    def __init__(self, stream: Stream, context: int | None) -> None:
        count = len(stream.derived(worked_out).contexts)
        if context is not None and not (_is_whole(context) and 0 <= context < count):
            raise InputError(f"context: expected a whole number from 0 to {count - 1}, got {context!r}")
        self.stream, self.context = stream, context
        supports = stream.derived(Supports)
        self.mechanisms = [supports.of(column, context) for column in range(len(stream.variables))]
        self.graph = nx.DiGraph()
        self.graph.add_nodes_from(range(len(self.mechanisms)))
        self.graph.add_edges_from((parent, own.column) for own in self.mechanisms for parent in own.parents)
        self.responses = [response_of(stream, own) for own in self.mechanisms]
        self.order, self.is_restless = _causes_first(self.graph), False
        place = {column: k for k, column in enumerate(self.order)}
        self.fed_back = {cause for cause, effect in self.graph.edges if place[effect] < place[cause]}

    def simulate(self, n: int, settings: Settings, rng: np.random.Generator) -> Array:
        """Under the same seed, each row has the same noise whatever is set."""
        ranks = rng.uniform(EDGE, 1 - EDGE, (len(self.mechanisms), n))
        untouched = self._rows({}, ranks, None) if settings else None
        return self._rows(settings, ranks, untouched)

    def _rows(self, settings: Settings, ranks: Array, untouched: Array | None) -> Array:
        """`untouched` are the same rows with nothing set. Under feedback, it goes round until they have settled.

        What is fed back moves only halfway in a round, or a loop that pushes back hard would swing ever wider.
        """
        rows = np.zeros(ranks.T.shape, order="F")
        if self.fed_back:
            rows[:] = np.nanmedian(self.mechanisms[0].panel.rows, axis=0).round() if untouched is None else untouched
        natural = rows if untouched is None else untouched
        moved = {*settings, *self.affected(settings)}
        for round_ in range(MOST_ROUNDS):
            before = rows.mean(axis=0)
            for column in self.order:
                if column in settings:
                    rows[:, column] = settings[column]
                elif untouched is not None and column not in moved:
                    rows[:, column] = untouched[:, column]
                else:
                    own = self.mechanisms[column]
                    drawn = self.responses[column].draw(rows, natural, ranks[column], moved)
                    is_halved = round_ and column in moved and column in self.fed_back and not own.is_stepped
                    rows[:, column] = own.as_recorded((rows[:, column] + drawn) / 2) if is_halved else drawn
            if not self.fed_back or not (np.abs(rows.mean(axis=0) - before) > SETTLED * rows.std(axis=0)).any():
                return rows
        self.is_restless = True
        return rows

    def affected(self, settings: Settings) -> list[int]:
        """The variables that follow from those that are set, causes before their effects."""
        reached = {later for column in settings for later in nx.descendants(self.graph, column)}
        return [column for column in self.order if column in reached - settings.keys()]

    def doubts(self, settings: Settings, rows: Array) -> list[str]:
        """What the user should know before acting on these simulated rows."""
        moved = self.affected(settings) if settings else list(self.graph)
        causes = {cause for effect in moved for cause in self.graph.predecessors(effect)}
        columns = [*settings, *sorted(causes - settings.keys())]
        doubts = [self._outside(column, moved, column in settings, rows[:, column]) for column in columns]
        doubts += [self._at_limit(column, rows[:, column]) for column in self.affected(settings)]
        return [doubt for doubt in [*doubts, self._infirm(settings), self._over_time(settings)] if doubt]

    def _at_limit(self, column: int, values: Array) -> str | None:
        own = self.mechanisms[column]
        for limit in () if own.is_stepped else self.responses[column].limits:
            if (share := np.mean(values == limit)) > np.mean(own.values == limit) + STRAYED:
                name, value = self.stream.variables[column], value_of(self.stream, column, limit)
                return f"{name} is stopped at {value} in {share:.0%} of the rows, since its data never pass that"
        return None

    def _over_time(self, settings: Settings) -> str | None:
        moved = [self.mechanisms[column] for column in self.affected(settings)]
        causes = {*settings, *(own.column for own in moved)}
        edges = [(own, cause) for own in moved for cause in causes.intersection(own.parents)]
        furthers = [(own.column, self.responses[own.column].further(cause)) for own, cause in edges]
        stocks = {column for column, further in furthers if further and further.builds_up}
        if stocks:
            names = listed([self.stream.variables[column] for column in sorted(stocks)])
            return f"{names} would not settle, but move by as much again in each further row"
        if self.is_restless:
            return "the feedback does not settle, so this is a guess"
        if any(own.takes_time(cause) or cause in own.delays for own, cause in edges):
            return "the effects take time: these are the values once they have settled"
        return None

    def _outside(self, column: int, moved: list[int], is_set: bool, values: Array) -> str | None:
        """A mechanism may rest on a few of the episodes, so it has data of its own."""
        name, panel = self.stream.variables[column], self.mechanisms[column].panel
        is_category = bool(panel.categories[column])
        effects = [effect for effect in self.graph.successors(column) if effect in moved]
        seen_by = {f"for {self.stream.variables[j]} ": self.mechanisms[j].recorded(column) for j in effects}
        if is_set:
            seen_by = {"": panel.rows[panel.observed[:, column], column]} | seen_by
        for whose, seen in seen_by.items():
            is_outside = unseen(values, seen, is_category)
            if is_outside.mean() <= (0 if is_set else STRAYED):
                continue
            data = f"the data {whose}({self._extent(column, seen)})"
            if np.ptp(values) == 0:
                return f"{name} = {value_of(self.stream, column, values[0])} lies outside {data}, so this is a guess"
            return f"{name} lies outside {data} in {is_outside.mean():.0%} of the rows, so this is a guess"
        return None

    def _extent(self, column: int, seen: Array) -> str:
        if not len(seen):
            return "there are none"
        if self.mechanisms[column].levels:
            return listed([value_of(self.stream, column, code) for code in np.unique(seen)])
        return " to ".join(value_of(self.stream, column, end) for end in (seen.min(), seen.max()))

    def _infirm(self, settings: Settings) -> str | None:
        """An edge into a variable that moves counts too: turned round, it would move its cause."""
        answer, names = self.stream.derived(worked_out), self.stream.variables
        edges = answer.edges if self.context is None else answer.contexts[self.context].edges
        moved = {*settings, *self.affected(settings)}
        infirm = []
        for edge in edges:
            cause, effect = names.index(edge.cause), names.index(edge.effect)
            matters = self.graph.has_edge(cause, effect) and effect in moved and not {cause, effect} <= settings.keys()
            if matters and (edge.direction == "toss-up" or edge.doubts):
                infirm.append(f"{edge.cause} -> {edge.effect}")
        if not infirm:
            return None
        others = [f"{len(infirm) - NAMED_EDGES} more"] if len(infirm) > NAMED_EDGES else []
        which = "an edge that is" if len(infirm) == 1 else "edges that are"
        return f"the answer rests on {which} not firm: {listed(infirm[:NAMED_EDGES] + others)}"


def _causes_first(graph: nx.DiGraph) -> list[int]:
    """As far as feedback allows."""
    loops = nx.condensation(graph)
    return [column for loop in nx.topological_sort(loops) for column in sorted(loops.nodes[loop]["members"])]


def _is_whole(number: object) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)


def _generator(seed: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InputError(f"seed: expected a whole number of at least 0, or a Generator, got {seed!r}") from None


def _in_users_terms(stream: Stream, name: Hashable, values: Array) -> Array | pd.Categorical:
    if not (levels := stream.columns.levels.get(name)):
        return values
    return pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(int), pd.Index(levels))
