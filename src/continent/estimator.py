"""Algorithm 1: the loop over episodes."""

import warnings
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from inspect import signature
from os import PathLike
from typing import Any, Self

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from continent import storage
from continent.columns import Columns
from continent.contexts.comparison import OverlapGain, OverlapTest
from continent.contexts.residual_test import ResidualTest
from continent.contexts.selection import PlainGain, SelectionGain
from continent.episodes import Episode, Table, read_episode
from continent.errors import InputError, InputWarning
from continent.globe import Globe
from continent.knowledge import Edge, Knowledge
from continent.models import Gain, Model, Test, code_lengths, final_merge, merge, update
from continent.network import Learner, Network
from continent.sample import Sample
from continent.splines import Splines
from continent.threads import one_thread


@dataclass(frozen=True)
class Context:
    graph: nx.DiGraph  # over the column names; each edge has the `bits` that it saves
    episodes: list[int]  # by their place in the stream, from 0


@dataclass(frozen=True)
class Assignment:
    bits: list[float]  # the episode's code length under each context
    context: int | None  # the shortest among the contexts that it could join; None if it fits none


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
        self._columns = Columns(_listed(self.columns), _listed(self.exclude))
        self._models: list[Model] = []
        self._final: list[Model] = []
        self._settled = False
        self._networks: dict[tuple[int, ...], Network] = {}  # by their episodes: those that need not be learned again
        self.metadata_: dict[str, Any] = {}  # saved with the model, and otherwise untouched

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

    @one_thread()
    def partial_fit(
        self, episode: Table, name: str | None = None, *, source: str | None = None, skip_repeats: bool = False
    ) -> Self:
        """Take one more episode. A refused one changes nothing. Messages call it by its `source`, or else its name."""
        index = len(self.episodes_)
        name = f"episode {index}" if name is None else str(name)
        rows, record, columns = read_episode(episode, source or name, self._columns)
        if twin := next((seen for seen in self.episodes_ if seen.digest == record.digest), None):
            counted = "it is counted once" if skip_repeats else "it counts twice, unless you pass skip_repeats=True"
            warnings.warn(f"{source or name}: the same rows as {twin.name}; {counted}", InputWarning, stacklevel=2)
            if skip_repeats:
                return self
        new = Model((index,), Sample.of(rows, index, self.max_rows), self._informed_learner(columns.variables))
        models = update(self._models, new, self.test, self.relearn)
        if (index + 1) % self.period == 0:
            models = merge(models, self.gain, guard=self.test)
        if self.max_models:
            models = final_merge(models, self.gain, down_to=self.max_models)
        self._models, self._columns, self._settled = models, columns, False
        self.episodes_.append(replace(record, name=name))
        if not index and (still := [v for v, varied in zip(columns.variables, new.sample.varied) if not varied]):
            warnings.warn(
                f"constant so far, so without edges until an episode varies them: {still}", InputWarning, stacklevel=2
            )
        return self

    def _informed_learner(self, variables: list[Hashable]) -> Learner:
        if not (self.forbidden or self.required or self.tiers):
            return self.learner
        if not isinstance(self.learner, Splines):
            raise InputError("prior knowledge needs the default learner")
        return replace(
            self.learner, constraints=Knowledge(self.forbidden, self.required, self.tiers).resolve(variables)
        )

    @property
    def final_models_(self) -> list[Model]:
        """The contexts with their rows and fitted mechanisms. One whose episodes are as before keeps its network."""
        if not self._models:
            raise AttributeError("this model has seen no episode yet: call fit or partial_fit")
        if not self._settled:
            known, merged = self._networks | self._learned(), final_merge(self._models, self.gain)
            self._final = [replace(m, kept=known[m.episodes]) if m.episodes in known else m for m in merged]
            self._networks, self._settled = {}, True
        return self._final

    def _learned(self) -> dict[tuple[int, ...], Network]:
        """A bounded sample is the same however its episodes were pooled, and so is the network learned from it."""
        networks = {model.episodes: model.kept or vars(model).get("learned") for model in self._final}
        return {key: network for key, network in networks.items() if network and self.relearn and self.max_rows}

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
    def left_out_(self) -> dict[Hashable, str]:
        """The columns that are no variables, each with its reason."""
        return dict(self._columns.left_out)

    @property
    def contexts_(self) -> list[Context]:
        """In the order of their first episodes."""
        return [self._context(model) for model in self.final_models_]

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
        label = {episode: k for k, model in enumerate(self.final_models_) for episode in model.episodes}
        return np.array([label[episode] for episode in range(len(label))])

    def predict(self, episode: Table) -> int:
        """The index of the context that compresses the episode best."""
        models = self.final_models_
        return int(code_lengths(models, read_episode(episode, "episode", self._columns, least=1)[0]).argmin())

    @one_thread()
    def assign(self, episode: Table, name: str = "episode") -> Assignment:
        """Each context's bits for the episode, and whether it fits any. The model does not change."""
        models, index = self.final_models_, len(self.episodes_)
        rows = read_episode(episode, name, self._columns)[0]
        new, bits = (
            Model((index,), Sample.of(rows, index, self.max_rows), models[0].learner),
            code_lengths(models, rows),
        )
        fits = (
            k for k in np.argsort(bits).tolist() if self.test(models[k], new) or self.gain(models[k], new) is not None
        )
        return Assignment(bits.tolist(), next(fits, None))

    def save(self, path: str | PathLike[str]) -> None:
        """Write one file, in one step. If the path is a folder, the file is its model.npz."""
        state = {
            "settings": {name: getattr(self, name) for name in signature(Continent).parameters},
            "columns": self._columns,
            "episodes": self.episodes_,
            "metadata": self.metadata_,
            "models": [(model.episodes, model.sample, model.kept) for model in self._models],
            "networks": self._networks | self._learned(),
        }
        storage.write(state, path)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """A saved model. It goes on exactly as the one that was saved would have."""
        with storage.reading(path) as state:
            self = cls(**state["settings"])
            self._columns, self.episodes_, self.metadata_ = state["columns"], state["episodes"], state["metadata"]
            if state["models"]:
                learner = self._informed_learner(self.variables_)
                self._models = [Model(episodes, sample, learner, kept) for episodes, sample, kept in state["models"]]
            self._networks = state["networks"]
        return self


def _listed(names: Sequence[Hashable]) -> list[Hashable]:
    return [names] if isinstance(names, str) else list(names)
