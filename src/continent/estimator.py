"""Algorithm 1: the loop over episodes."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Self

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from continent.episodes import Table, as_episode
from continent.globe import Globe
from continent.models import Gain, Model, Test, code_lengths, merge, update
from continent.network import Learner
from continent.residual_test import ResidualTest
from continent.selection import PlainGain, SelectionGain


@dataclass(frozen=True)
class Context:
    graph: nx.DiGraph
    episodes: list[int]


class Continent:
    def __init__(self, learner: Learner, test: Test, gain: Gain, period: int) -> None:
        self.learner, self.test, self.gain, self.period = learner, test, gain, period
        self._models: list[Model] = []
        self._final: list[Model] | None = None
        self.variables_: list[Hashable] = []

    @classmethod
    def paper(cls, *, alpha: float = 0.001, period: int = 3, selection_aware: bool = True) -> Self:
        return cls(Globe(), ResidualTest(alpha), SelectionGain() if selection_aware else PlainGain(), period)

    def fit(self, episodes: Iterable[Table]) -> Self:
        self._models, self.variables_ = [], []
        for episode in episodes:
            self.partial_fit(episode)
        return self

    def partial_fit(self, episode: Table) -> Self:
        rows, self.variables_ = as_episode(episode, self.variables_ or None)
        seen = sum(len(model.episodes) for model in self._models)
        models = update(self._models, Model((seen,), rows, self.learner), self.test)
        if (seen + 1) % self.period == 0:
            models = merge(models, self.gain, guard=lambda a, b: self.test(b, a.rows))
        self._models, self._final = models, None
        return self

    def _answer(self) -> list[Model]:
        self._final = self._final or merge(self._models, self.gain)
        return self._final

    def _context(self, model: Model) -> Context:
        graph = nx.DiGraph()
        graph.add_nodes_from(self.variables_)
        graph.add_edges_from((self.variables_[i], self.variables_[j]) for i, j in model.network.edges)
        return Context(graph, list(model.episodes))

    @property
    def contexts_(self) -> list[Context]:
        return [self._context(model) for model in self._answer()]

    @property
    def graph_(self) -> nx.DiGraph:
        return nx.compose_all([context.graph for context in self.contexts_])

    @property
    def models_(self) -> list[Context]:
        return [self._context(model) for model in self._models]

    @property
    def labels_(self) -> NDArray[np.int64]:
        label = {episode: k for k, model in enumerate(self._answer()) for episode in model.episodes}
        return np.array([label[episode] for episode in range(len(label))])

    def predict(self, episode: Table) -> int:
        return int(code_lengths(self._answer(), as_episode(episode, self.variables_)[0]).argmin())
