"""What an algorithm has found, by column numbers. The default and the paper's loop each give one; answers read it."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Literal, NamedTuple

import networkx as nx
import numpy as np

from continent.core.network import Array, Conditional, Indices, Mask

if TYPE_CHECKING:
    from continent.data.panel import Panel
    from continent.data.sample import Sample

Edge = tuple[int, int]  # a cause and its effect
Delays = dict[int, tuple[int, ...]]  # by cause: its lags, the strongest first. A variable may be its own cause here
Doubt = Literal["poor fit", "episodes disagree", "hidden cause"]
Change = Literal["parents", "function", "distribution", "constant"]
Verdict = Literal["fits", "differs", "too few rows"]


class Firmness(NamedTuple):
    margin: float  # what the best nearby graph that turns or drops the edge loses; infinite if knowledge decides
    is_firm: bool
    doubts: tuple[Doubt, ...] = ()
    probability: float | None = None  # that the edge is there, and runs this way. The paper's loop gives none


class Evidence(NamedTuple):
    """For each way in which an episode can differ, the bits that it would save on its own."""

    selected_on: tuple[int, ...]
    selection_bits: float
    change_bits: float
    network_bits: float


class Break(NamedTuple):
    """A lasting change in one variable's mechanism, inside an episode."""

    row: int  # of the panel: the first that follows the new mechanism
    variable: int
    kind: Literal["offset", "trend", "gain", "scale"]
    amount: float  # in the variable's units, for a trend in each row; or a ratio to what held before
    cause: int | None = None  # of a gain
    level: int = -1  # of a category, whose share it is about


class Findings(ABC):
    """A *part* is an episode, or several that have been pooled for good. The panel holds each one's rows."""

    @property
    @abstractmethod
    def panel(self) -> "Panel":
        """The rows that were searched, as they were recorded."""

    @property
    def all_rows(self) -> "Panel":
        """All that the model has kept."""
        return self.panel

    @property
    @abstractmethod
    def parts(self) -> Indices:
        """By episode."""

    @property
    @abstractmethod
    def labels(self) -> Indices:
        """By part: its context."""

    @property
    @abstractmethod
    def networks(self) -> Indices:
        """By part: which graph it follows. 0 is the usual one."""

    @property
    @abstractmethod
    def changes(self) -> Indices:
        """By part and variable: which mechanism holds there. 0 is the usual one."""

    @abstractmethod
    def sharing(self, variable: int, part: int) -> tuple[int, ...]:
        """The parts to whose rows this part's mechanism is fitted."""

    @abstractmethod
    def parents(self, variable: int, part: int) -> tuple[int, ...]: ...

    @abstractmethod
    def mechanism(self, variable: int, part: int) -> Conditional: ...

    @abstractmethod
    def sample(self, context: int) -> "Sample": ...

    @abstractmethod
    def edges(self, context: int | None) -> dict[Edge, float]:
        """With the bits that each saves. Those of the whole graph, for None, are the sums of the contexts'."""

    @abstractmethod
    def directions(self, context: int) -> dict[Edge, Firmness]: ...

    def all_directions(self) -> dict[Edge, Firmness]:
        return {edge: own for context in self.contexts for edge, own in self.directions(context).items()}

    def probabilities(self) -> Array:
        """By cause and effect, for all pairs. NaN if the algorithm gives none."""
        return np.full(2 * [self.panel.rows.shape[1]], np.nan)

    def causal_graph(self) -> nx.DiGraph:
        """The usual one. Each edge has its `lags`, as in `delays`, and an own past is a loop."""
        graph = nx.empty_graph(self.panel.rows.shape[1], nx.DiGraph)
        graph.add_edges_from(self.edges(int(self.labels[self.networks == 0][0])), lags=(0,))
        return graph

    @abstractmethod
    def selected_on(self, context: int) -> int | None:
        """The variable in which the context's episodes differ."""

    @abstractmethod
    def differences(self, first: int, second: int) -> dict[int, Change]:
        """By variable, between two contexts."""

    def kind(self, variable: int, part: int) -> Change | None:
        """Of the change in this part, if the algorithm names it."""
        return None

    def delays(self, variable: int, part: int) -> Delays:
        """Of the causes that do not act in the same row alone."""
        return {}

    def lags(self, edge: Edge, context: int | None) -> tuple[int, ...]:
        return (0,)

    @property
    def breaks(self) -> list[Break]:
        return []

    def typical(self, variable: int) -> Mask | None:
        """By row of the panel, if the variable has breaks: is it under its episode's main mechanism?"""
        return None

    def evidence(self, part: int) -> Evidence | None:
        return None

    @abstractmethod
    def code_lengths(self, new: "Panel") -> Array:
        """By context."""

    def judged(self, rows: Array, bits: Array) -> tuple[Verdict, int] | None:
        """With the nearest context, if the algorithm has a test of its own. `bits` are the rows' code lengths."""
        return None

    @property
    def contexts(self) -> range:
        return range(int(self.labels.max()) + 1)


def kind_of_change(parents: tuple[int, ...], other_parents: tuple[int, ...]) -> Change:
    if parents != other_parents:
        return "parents"
    return "function" if parents else "distribution"
