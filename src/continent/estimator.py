"""Algorithm 1: the loop over episodes."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from continent.columns import Columns
from continent.contexts.comparison import OverlapGain, OverlapTest
from continent.contexts.residual_test import ResidualTest
from continent.contexts.selection import PlainGain, SelectionGain
from continent.episodes import Episode, Table, read_episode
from continent.errors import InputError
from continent.globe import Globe
from continent.knowledge import Edge, Knowledge
from continent.models import Gain, Model, Test, code_lengths, final_merge, merge, update
from continent.network import Learner
from continent.sample import Sample
from continent.splines import Splines


@dataclass(frozen=True)
class Context:
    graph: nx.DiGraph  # over the column names; each edge has the `bits` that it saves
    episodes: list[int]  # by their place in the stream, from 0


class Continent:
    """Learns causal graphs from a stream of episodes, and which episodes share one.

    Args:
        learner, test, gain: the paper's A, T and TestScoreDiff.
        period: the paper's τ_max, the number of episodes between guarded merges.
        relearn: whether a model's network follows the episodes that are stacked on it, or only its merges.
        max_rows: the size of the sample that a model keeps, or None for all its rows.
        max_models: above this number of running models, the best merges are made without waiting for a guard.
        columns, exclude: the columns to use, or to leave out. By default, all that hold numbers are used.
        forbidden, required: edges, as pairs of (cause, effect).
        tiers: lists of columns, earliest first. No edge runs from a later tier to an earlier one.

    The fitted attributes give the answer as if the stream ended now. Reading them changes no later result.
    """

    def __init__(
        self,
        learner: Learner | None = None,
        test: Test | None = None,
        gain: Gain | None = None,
        *,
        period: int = 1,
        relearn: bool = True,
        max_rows: int | None = 20_000,
        max_models: int | None = 16,
        columns: Sequence[Hashable] = (),
        exclude: Sequence[Hashable] = (),
        forbidden: Sequence[Edge] = (),
        required: Sequence[Edge] = (),
        tiers: Sequence[Sequence[Hashable]] = (),
    ) -> None:
        self.learner, self.test, self.gain = learner or Splines(), test or OverlapTest(), gain or OverlapGain()
        self.period, self.relearn, self.max_rows, self.max_models = period, relearn, max_rows, max_models
        self.columns, self.exclude = columns, exclude
        self.forbidden, self.required, self.tiers = forbidden, required, tiers
        self._reset()

    @classmethod
    def paper(cls, *, alpha: float = 0.001, period: int = 3, selection_aware: bool = True) -> Self:
        """Algorithms 1 to 4 with GLOBE and the KS test. Without `selection_aware`, merges follow Eq. 3 as printed."""
        gain = SelectionGain() if selection_aware else PlainGain()
        return cls(Globe(), ResidualTest(alpha), gain, period=period, relearn=False, max_rows=None, max_models=None)

    def _reset(self) -> None:
        self.episodes_: list[Episode] = []
        self._columns = Columns(
            *([names] if isinstance(names, str) else list(names) for names in (self.columns, self.exclude))
        )
        self._models: list[Model] = []
        self._final: list[Model] = []
        self._settled = False

    def fit(self, episodes: Iterable[Table]) -> Self:
        """Start afresh, and take the episodes in turn."""
        if isinstance(episodes, pd.DataFrame) or (isinstance(episodes, np.ndarray) and episodes.ndim < 3):
            raise InputError("expected several episodes, got one table; pass [table], or call partial_fit")
        self._reset()
        for episode in episodes:
            self.partial_fit(episode)
        if not self.episodes_:
            raise InputError("expected at least one episode, got none")
        return self

    def partial_fit(self, episode: Table, name: str | None = None) -> Self:
        """Take one more episode. A refused one changes nothing."""
        index = len(self.episodes_)
        rows, record, columns = read_episode(episode, name or f"episode {index}", self._columns)
        new = Model((index,), Sample.of(rows, index, self.max_rows), self._informed_learner(columns.variables))
        models = update(self._models, new, self.test, self.relearn)
        if (index + 1) % self.period == 0:
            models = merge(models, self.gain, guard=self.test)
        if self.max_models:
            models = final_merge(models, self.gain, down_to=self.max_models)
        self._models, self._columns, self._settled = models, columns, False
        self.episodes_.append(record)
        return self

    def _informed_learner(self, variables: list[Hashable]) -> Learner:
        if not (self.forbidden or self.required or self.tiers):
            return self.learner
        if not isinstance(self.learner, Splines):
            raise InputError("prior knowledge needs the default learner")
        return replace(
            self.learner, constraints=Knowledge(self.forbidden, self.required, self.tiers).resolve(variables)
        )

    def _answer(self) -> list[Model]:
        """The final merge. A context whose episodes are as before keeps its network."""
        if not self._models:
            raise AttributeError("this model has seen no episode yet: call fit or partial_fit")
        if not self._settled:
            before = {model.episodes: model for model in self._final if self.relearn and self.max_rows}
            self._final = [before.get(model.episodes, model) for model in final_merge(self._models, self.gain)]
            self._settled = True
        return self._final

    def _context(self, model: Model) -> Context:
        graph, names, network = nx.DiGraph(), self.variables_, model.network
        graph.add_nodes_from(names)
        for i, j in network.edges:
            graph.add_edge(names[i], names[j], bits=float(network.savings.get((i, j), np.nan)))
        return Context(graph, list(model.episodes))

    @property
    def variables_(self) -> list[Hashable]:
        return list(self._columns.variables)

    @property
    def contexts_(self) -> list[Context]:
        """In the order of their first episodes."""
        return [self._context(model) for model in self._answer()]

    @property
    def graph_(self) -> nx.DiGraph:
        """The union of the contexts' graphs. An edge's bits are summed."""
        union = nx.DiGraph()
        union.add_nodes_from(self.variables_)
        for context in self.contexts_:
            for cause, effect, bits in context.graph.edges(data="bits"):
                union.add_edge(cause, effect, bits=bits + union.get_edge_data(cause, effect, {"bits": 0})["bits"])
        return union

    @property
    def models_(self) -> list[Context]:
        """The running models, before the final merge."""
        return [self._context(model) for model in self._models]

    @property
    def labels_(self) -> NDArray[np.int64]:
        """The context of each episode, in order of arrival."""
        label = {episode: k for k, model in enumerate(self._answer()) for episode in model.episodes}
        return np.array([label[episode] for episode in range(len(label))])

    def predict(self, episode: Table) -> int:
        """The index of the context that compresses the episode best."""
        models = self._answer()
        return int(code_lengths(models, read_episode(episode, "episode", self._columns, least=1)[0]).argmin())
