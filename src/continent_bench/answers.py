"""What a method returns. In every graph, [i, j] means that i causes j; an undirected edge is set both ways."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float64]
Graph = NDArray[np.bool_]


class Unsupported(Exception):
    """A method raises this for data that it cannot take. The run is then shown as such, and not as a failure."""


class Link(NamedTuple):
    """An edge with one of its delays."""

    cause: int
    effect: int
    lag: int  # in rows


class Break(NamedTuple):
    """A lasting change in one variable's mechanism."""

    episode: int
    row: int  # the first under the new mechanism, from 0
    variable: int


@dataclass(frozen=True)
class Answer:
    """A method's graphs after some episodes. An online method yields one answer per episode; the last is its result."""

    graphs: list[Graph]
    episode: int | None = None  # how many episodes it has seen, or None for an answer after the stream
    vote: bool = False  # the graphs are estimates of one graph, so their majority is scored too
    labels: list[int] | None = None  # the graphs are contexts, and these say which one each episode is in
    assign: Callable[[Rows], int] | None = None  # the context that compresses some rows best
    changes: NDArray[np.int64] | None = None  # by episode and variable: which mechanism holds there
    firm: Graph | None = None  # the edges whose direction it vouches for

    # Of a time series. Its graph may have cycles, and an edge that is set both ways is two edges.
    links: list[Link] | None = None
    breaks: list[Break] | None = None
    break_rows: list[tuple[int, int]] | None = None  # episode and row, from a method that names no variable

    # Of an incident, which is the second of two episodes: some variables, the likeliest origin first.
    suspects: list[int] | None = None

    # A method that keeps running models, and merges them into contexts when asked, may show both.
    running: "Answer | None" = None
    merged: "Answer | None" = None

    # The results of other settings, by name. On each experiment, the one that does best is scored.
    alternatives: "dict[str, Answer] | None" = None

    # By cause and effect, so that all pairs can be ranked.
    scores: Rows | None = None  # higher is likelier
    probabilities: Rows | None = None  # that the edge is there, and runs this way


def each_episode(learn: Callable[[Rows], Graph], episodes: list[Rows]) -> Iterator[Answer]:
    """Learn every episode alone. A column that is constant in an episode gets no edges there."""
    graphs = []
    for seen, rows in enumerate(episodes, 1):
        graphs.append(pooled(learn, [rows]))
        yield Answer(list(graphs), seen, vote=True)


def pooled(learn: Callable[[Rows], Graph], episodes: list[Rows]) -> Graph:
    """Learn from all rows as one table. A constant column gets no edges."""
    return jointly(lambda varying: learn(np.vstack(varying)), episodes)


def jointly(learn: Callable[[list[Rows]], Graph], episodes: list[Rows]) -> Graph:
    """Learn from all episodes at once. A column that has one value in all of them gets no edges."""
    varies = np.ptp(np.vstack(episodes), axis=0) > 0
    graph = from_edges([], len(varies))
    if varies.sum() > 1:
        graph[np.ix_(varies, varies)] = learn([rows[:, varies] for rows in episodes])
    return graph


def from_edges(edges: list[tuple[int, int]], d: int) -> Graph:
    graph = np.zeros((d, d), dtype=bool)
    for cause, effect in edges:
        graph[cause, effect] = True
    return graph


def to_edges(graph: Graph) -> list[list[int]]:
    return np.argwhere(graph).tolist()


def from_causal_learn(endpoints: NDArray[np.int64]) -> Graph:
    """causal-learn puts -1 at [i, j] for a tail at i, and 1 for an arrowhead there. Two heads give no direction."""
    tails = endpoints == -1
    heads = endpoints == 1
    return tails | (heads & heads.T)
