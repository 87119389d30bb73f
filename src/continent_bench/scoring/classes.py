"""Markov equivalence classes: the DAGs that a partly directed graph stands for."""

from collections.abc import Callable, Iterator
from functools import cache
from graphlib import CycleError, TopologicalSorter
from math import prod
from statistics import fmean
from typing import NamedTuple

import numpy as np

from continent_bench.answers import Graph

Nodes = frozenset[int]
Cost = Callable[[int, Nodes], float]  # of a node, given those of its undirected neighbours that become its parents

MOST_STEPS = 1000  # enough to go through every order of 8 variables that are all adjacent
SAMPLE = 100  # members of a class that would take more steps


def directed(graph: Graph) -> Graph:
    return graph & ~graph.T


def extension(graph: Graph) -> Graph | None:
    """A DAG with the graph's arrows and no new collider (Dor and Tarsi, 1992), or None if there is none."""
    dag = directed(graph)
    rest = graph.copy()
    while rest.any():
        childless = np.flatnonzero(rest.any(axis=0) & ~directed(rest).any(axis=1)).tolist()
        settled = [node for node in childless if not rest[node].any()]
        sinks = settled or next(([node] for node in childless if _adds_no_collider(rest, node)), [])
        if not sinks:
            return None
        dag[:, sinks] |= rest[:, sinks]
        rest[sinks] = rest[:, sinks] = False
    return dag


def _adds_no_collider(graph: Graph, node: int) -> bool:
    """Each of its undirected neighbours is adjacent to all its other neighbours."""
    undirected = np.flatnonzero(graph[node])
    neighbours = np.flatnonzero(graph[:, node])
    adjacent = graph[np.ix_(undirected, neighbours)] | graph[np.ix_(neighbours, undirected)].T
    return bool((adjacent | (undirected[:, None] == neighbours)).all())


def cpdag(dag: Graph) -> Graph:
    """The DAG's class: its colliders keep their arrows, and so do the edges that Meek's rules then decide."""
    apart = ~(dag | dag.T | np.eye(len(dag), dtype=bool))
    arrows = dag & _chained(apart, dag)
    while True:
        undecided = dag & ~arrows
        decided = undecided & (_chained(arrows.T, apart) | _chained(arrows, arrows))
        for cause, effect in np.argwhere(undecided):
            between = (undecided[cause] | undecided[:, cause]) & arrows[:, effect]
            decided[cause, effect] |= apart[np.ix_(between, between)].any()
        if not decided.any():
            return dag | undecided.T
        arrows |= decided


def _chained(first: Graph, second: Graph) -> Graph:
    """[i, k] says whether some j has first[i, j] and second[j, k]."""
    return first.astype(np.float32) @ second.astype(np.float32) > 0


class Spread(NamedTuple):
    """Of a cost, over some DAGs."""

    members: int
    mean: float
    least: float
    most: float


def over_class(graph: Graph, cost: Cost) -> Spread:
    """The sum of the nodes' costs, over all ways to direct the undirected edges with no cycle or collider among them.

    Each way has one root in each connected part, and a root leaves smaller parts to direct (He, Jia and Yu, 2015).
    """
    neighbours = [frozenset(np.flatnonzero(row).tolist()) for row in graph & graph.T]
    cost = cache(cost)
    rng = np.random.default_rng(0)
    known: dict[tuple[Nodes, Nodes], Spread] = {}

    def rooted(root: int, part: Nodes, before: Nodes, descend: Callable[[Nodes, Nodes], Spread]) -> Spread:
        own = cost(root, neighbours[root] & before)
        later = [descend(rest, before | earlier) for rest, earlier in _after(root, part, neighbours)]
        return _together([Spread(1, own, own, own), *later])

    def every_member(part: Nodes, before: Nodes) -> Spread:
        key = part, frozenset(node for node in before if neighbours[node] & part)
        if key not in known:
            if len(known) > MOST_STEPS:
                raise OverflowError
            known[key] = _either([rooted(root, part, before, every_member) for root in part])
        return known[key]

    def one_member(part: Nodes, before: Nodes) -> Spread:
        return rooted(int(rng.choice(sorted(part))), part, before, one_member)

    spreads = []
    for part in _connected(frozenset(node for node, own in enumerate(neighbours) if own), neighbours):
        known.clear()
        try:
            spreads.append(every_member(part, frozenset()))
        except OverflowError:
            spreads.append(_either([one_member(part, frozenset()) for _ in range(SAMPLE)]))
    return _together(spreads)


def _after(root: int, part: Nodes, neighbours: list[Nodes]) -> Iterator[tuple[Nodes, Nodes]]:
    """The parts that stay undirected once the root is first, each with the nodes that come before it.

    This is a lexicographic breadth-first search: of two nodes, the one that an earlier node points at comes first.
    """
    earlier, newest = frozenset([root]), frozenset([root])
    blocks = [part - earlier]
    while earlier != part:
        for node in sorted(newest):
            blocks = [half for block in blocks for half in (block & neighbours[node], block - neighbours[node]) if half]
        newest = blocks.pop(0)
        yield from ((rest, earlier) for rest in _connected(newest, neighbours))
        earlier |= newest


def _connected(nodes: Nodes, neighbours: list[Nodes]) -> Iterator[Nodes]:
    while nodes:
        part = newest = frozenset([min(nodes)])
        while newest:
            newest = frozenset().union(*(neighbours[node] for node in newest)) & nodes - part
            part |= newest
        yield part
        nodes -= part


def _together(spreads: list[Spread]) -> Spread:
    """Of parts that are directed independently."""
    members, means, leasts, mosts = zip(Spread(1, 0, 0, 0), *spreads)
    return Spread(prod(members), sum(means), sum(leasts), sum(mosts))


def _either(spreads: list[Spread]) -> Spread:
    """Of ways that exclude each other."""
    members, means, leasts, mosts = zip(*spreads)
    return Spread(sum(members), fmean(means, members), min(leasts), max(mosts))


def has_cycle(edges: list[list[int]]) -> bool:
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for cause, effect in edges:
        sorter.add(effect, cause)
    try:
        sorter.prepare()
    except CycleError:
        return True
    return False
