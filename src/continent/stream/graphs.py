"""A stream's models as networkx graphs over the user's names."""

from collections.abc import Hashable
from dataclasses import dataclass

import networkx as nx

from continent.core.model import Model


@dataclass(frozen=True)
class Context:
    graph: nx.DiGraph  # over the column names; each edge has the `bits` that it saves
    episodes: list[int]  # by their place in the stream, from 0


def as_context(model: Model, variables: list[Hashable]) -> Context:
    return Context(union_graph([model], variables), list(model.episodes))


def union_graph(models: list[Model], variables: list[Hashable]) -> nx.DiGraph:
    """An edge's bits are summed over the models that have it."""
    graph = nx.DiGraph()
    graph.add_nodes_from(variables)
    for model in models:
        for (cause, effect), bits in model.network.named_savings(variables).items():
            so_far = graph[cause][effect]["bits"] if graph.has_edge(cause, effect) else 0.0
            graph.add_edge(cause, effect, bits=so_far + bits)
    return graph
