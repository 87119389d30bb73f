"""Cut data into streams of episodes, and keep the truth about each stream apart from it."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Graph, Rows
from continent_bench.schema import Experiment
from continent_bench.simulation import System


@dataclass(frozen=True)
class Truth:
    graphs: list[Graph]  # one per context
    labels: list[int] | None  # the context of each episode, where it is known
    overall: Graph | None  # what a single graph is scored against, if the contexts share one
    held_out: list[int] = field(default_factory=list)
    selected: list[int | None] = field(default_factory=list)  # per context, the variable that it was sorted by


@dataclass(frozen=True)
class Stream:
    episodes: list[Rows]
    truth: Truth
    held_out: list[Rows] = field(default_factory=list)


def cut(rows: Rows, count: int, design: Experiment, rng: Generator) -> tuple[list[Rows], int | None]:
    """Episodes in random order, and the variable that they were selected on."""
    rows = rng.permutation(rows)
    if design.selection == "none":
        return np.array_split(rows, count), None
    column = 0 if design.selection == "released" else int(rng.integers(rows.shape[1]))
    key = rows[:, column]
    if design.selection == "soft":
        key = key + design.softness * key.std() * rng.standard_normal(len(key))
    per_slice = 2 if design.selection == "released" else 1
    slices = np.array_split(rows[np.argsort(key, kind="stable")], count // per_slice)
    episodes = [part for piece in slices for part in np.array_split(rng.permutation(piece), per_slice)]
    return [episodes[k] for k in rng.permutation(count)], column


def one_context(rows: Rows, graph: Graph, design: Experiment, rng: Generator) -> Stream:
    episodes, column = cut(rows, sum(design.episodes), design, rng)
    return Stream(episodes, Truth([graph], [0] * len(episodes), graph, selected=[column]))


def simulate(draw: Callable[[], System], design: Experiment, rng: Generator) -> Stream:
    """One context per entry of `design.episodes`, interleaved at random."""
    first = draw()
    if design.change == "interventions":
        targets = intervention_targets(first.graph, len(design.episodes) - 1, rng)
        regimes = [(first, chosen) for chosen in [[], *targets]]
    else:
        regimes = [(first, []), *((draw(), []) for _ in design.episodes[1:])]
    graphs, selected, episodes, held_out = [], [], [], []
    for label, ((system, chosen), count) in enumerate(zip(regimes, design.episodes)):
        rows = _intervene(system, chosen, (count + design.held_out) * design.rows, design.constant, rng)
        parts, column = cut(rows[: count * design.rows], count, design, rng)
        episodes += [(label, part) for part in parts]
        held_out += [(label, part) for part in rows[count * design.rows :].reshape(-1, design.rows, rows.shape[1])]
        graphs.append(system.graph & ~np.isin(np.arange(len(system.graph)), chosen))
        selected.append(column)
    episodes = [episodes[k] for k in rng.permutation(len(episodes))]
    overall = None if design.change == "networks" else first.graph
    truth = Truth(graphs, [label for label, _ in episodes], overall, [label for label, _ in held_out], selected)
    return Stream([rows for _, rows in episodes], truth, [rows for _, rows in held_out])


def intervention_targets(graph: Graph, count: int, rng: Generator) -> list[list[int]]:
    """Sets of at most log2(d) variables. Each holds a non-root, and no two hold the same non-roots."""
    d, non_roots = len(graph), set(np.flatnonzero(graph.any(axis=0)).tolist())
    found: dict[frozenset[int], list[int]] = {}
    while len(found) < count:
        targets = rng.choice(d, rng.integers(1, int(np.log2(d)) + 1), replace=False).tolist()
        if effective := frozenset(non_roots.intersection(targets)):
            found.setdefault(effective, targets)
    return list(found.values())


def _intervene(system: System, targets: list[int], n: int, constant: bool, rng: Generator) -> Rows:
    """Draw each target uniformly from the central 95% of its usual values: once, or afresh for every row."""
    low, high = np.quantile(system.sample(2000, rng), [0.025, 0.975], axis=0)
    return system.sample(n, rng, {j: rng.uniform(low[j], high[j], 1 if constant else n) for j in targets})
