"""The graphs, the contexts and the change map, under the user's names. None of them needs a fitted mechanism."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Protocol

import networkx as nx
import numpy as np
import pandas as pd

from continent.core.findings import Change, Edge
from continent.core.network import Indices
from continent.core.work import on_cores
from continent.paper.algorithms import Loop
from continent.stream.stream import Stream

Named = tuple[Hashable, Hashable]


class Fitted(Protocol):
    """A `Continent` that has seen an episode."""

    @property
    def stream_(self) -> Stream: ...


@dataclass(frozen=True)
class Context:
    graph: nx.DiGraph  # over the column names; each edge has the `bits` that it saves, and its `lags`
    episodes: list[int]  # by their place in the stream, from 0


def graph(stream: Stream, context: int | None = None) -> nx.DiGraph:
    with on_cores(stream.jobs):
        return _named(stream, stream.findings.edges(context), lambda edge: stream.findings.lags(edge, context))


def probabilities(stream: Stream) -> pd.DataFrame:
    causes, effects = (pd.Index(stream.variables, name=name, tupleize_cols=False) for name in ("cause", "effect"))
    with on_cores(stream.jobs):
        return pd.DataFrame(stream.findings.probabilities(), index=causes, columns=effects)


def labels(stream: Stream) -> Indices:
    """By episode: its context."""
    with on_cores(stream.jobs):
        return stream.findings.labels[stream.findings.parts]


def contexts(stream: Stream) -> list[Context]:
    own = labels(stream)
    return [Context(graph(stream, k), np.flatnonzero(own == k).tolist()) for k in stream.findings.contexts]


def running_models(stream: Stream) -> list[Context]:
    """The loop's, before its final merge. The default makes none, so they are its contexts."""
    if not isinstance(stream.algorithm, Loop):
        return contexts(stream)
    with on_cores(stream.jobs):
        return [Context(_named(stream, own.savings()), list(own.episodes)) for own in stream.algorithm.models]


def change_map(stream: Stream) -> pd.DataFrame:
    names = pd.Index([episode.name for episode in stream.episodes], name="episode")
    with on_cores(stream.jobs):
        return pd.DataFrame(stream.findings.changes[stream.findings.parts], index=names, columns=stream.variables)


def direction_bits(model: Fitted, context: int) -> dict[Named, float]:
    """By edge: what the best nearby graph that turns or drops it loses; infinite where prior knowledge decides."""
    stream, names = model.stream_, model.stream_.variables
    with on_cores(stream.jobs):
        return {(names[i], names[j]): own.margin for (i, j), own in stream.findings.directions(context).items()}


def selected_on(model: Fitted, context: int) -> Hashable | None:
    """The variable that tells the context's episodes apart best, or None if they are alike.

    If it is a root, an intervention on it would look the same.
    """
    with on_cores(model.stream_.jobs):
        column = model.stream_.findings.selected_on(context)
    return None if column is None else model.stream_.variables[column]


def differences(model: Fitted, first: int, second: int) -> dict[Hashable, Change]:
    """The variables whose mechanisms differ between two contexts, each with the kind of its change.

    The kinds are `parents`, `function` (or noise, with the same parents), `distribution` (of a root), and `constant`
    (held at one value in one context or both).
    """
    with on_cores(model.stream_.jobs):
        changed = model.stream_.findings.differences(first, second)
    return {model.stream_.variables[j]: kind for j, kind in changed.items()}


def _named(
    stream: Stream, edges: dict[Edge, float], lags: Callable[[Edge], tuple[int, ...]] = lambda _: (0,)
) -> nx.DiGraph:
    names, named = stream.variables, nx.DiGraph()
    named.add_nodes_from(names)
    named.add_edges_from(
        (names[i], names[j], {"bits": float(edges[i, j]), "lags": lags((i, j))}) for i, j in sorted(edges)
    )
    return named
