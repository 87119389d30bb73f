"""Streams whose contexts are known: one context from given rows, or several that are simulated."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Graph, Rows
from continent_bench.settings.schema import Experiment
from continent_bench.sources.networks import Network
from continent_bench.sources.system import System
from continent_bench.streams.selection import cut, shuffled
from continent_bench.streams.stream import Stream, Truth

CHANGES = ("none", "interventions", "networks")  # how an experiment's contexts can differ

# An intervention stays within the central 95% of its target's usual values, where the children's mechanisms are known.
USUAL_QUANTILES = (0.025, 0.975)
USUAL_ROWS = 2000  # to estimate those quantiles, with 50 rows beyond each


@dataclass(frozen=True)
class Regime:
    """What generates one context: a system, and the variables that are intervened on."""

    system: System | Network
    targets: list[int] = field(default_factory=list)

    def graph(self) -> Graph:
        graph = self.system.graph.copy()
        graph[:, self.targets] = False
        return graph

    def sample(self, n: int, constant: bool, rng: Generator) -> Rows:
        """Each target is drawn uniformly from its range or its levels: once if it is `constant`, or for every row."""
        usual = self.system.sample(USUAL_ROWS, rng)
        low, high = np.quantile(usual, USUAL_QUANTILES, axis=0)
        draws = 1 if constant else n
        do = {target: rng.uniform(low[target], high[target], draws) for target in self.targets}
        for target in set(self.targets).intersection(self.system.categorical()):
            do[target] = rng.choice(np.unique(usual[:, target]), draws)
        return self.system.sample(n, rng, do)


def one_context(rows: Rows, graph: Graph, design: Experiment, rng: Generator) -> Stream:
    episodes, column = cut(rows, sum(design.episodes), design, rng)
    unchanged = [[0] * len(graph) for _ in episodes]
    truth = Truth(graphs=[graph], labels=[0] * len(episodes), overall=graph, selected=[column], changes=unchanged)
    return Stream(episodes, truth)


@dataclass(frozen=True)
class Context:
    """The graph and the rows of one regime, which are yet to be cut into episodes."""

    graph: Graph
    rows: Rows
    held_out: list[Rows]
    targets: list[int]
    rng: Generator  # from which the cut draws


@dataclass(frozen=True)
class Simulation:
    contexts: list[Context]
    overall: Graph | None
    changes: list[list[int]] | None  # by context and variable
    categorical: list[int]


def simulate(draw: Callable[[], System | Network], design: Experiment, rng: Generator) -> Stream:
    return interleaved(sample_contexts(draw, design, rng), design, rng)


def sample_contexts(draw: Callable[[], System | Network], design: Experiment, rng: Generator) -> Simulation:
    """One context per entry of `design.episodes`."""
    regimes = _regimes(draw, design, rng)
    contexts = []
    for regime, count in zip(regimes, design.episodes):
        rows = regime.sample((count + design.held_out) * design.rows, design.constant, rng)
        streamed, spare = np.split(rows, [count * design.rows])
        held_out = list(spare.reshape(design.held_out, design.rows, rows.shape[1]))
        contexts.append(Context(regime.graph(), streamed, held_out, regime.targets, deepcopy(rng)))
        cut(streamed, count, design, rng)  # in the published streams, the next context draws after this one's cut
    usual = regimes[0].system
    overall = None if design.change == "networks" else usual.graph
    return Simulation(contexts, overall, _changes(regimes, design), usual.categorical())


def interleaved(simulation: Simulation, design: Experiment, rng: Generator) -> Stream:
    """Each context is cut into episodes, and these arrive in random order."""
    contexts, changes = simulation.contexts, simulation.changes
    cuts = [cut(context.rows, count, design, context.rng) for context, count in zip(contexts, design.episodes)]
    episodes = shuffled([(label, rows) for label, (parts, _) in enumerate(cuts) for rows in parts], rng)
    held_out = [(label, rows) for label, context in enumerate(contexts) for rows in context.held_out]
    truth = Truth(
        graphs=[context.graph for context in contexts],
        labels=[label for label, _ in episodes],
        overall=simulation.overall,
        held_out=[label for label, _ in held_out],
        selected=[column for _, column in cuts],
        changes=None if changes is None else [changes[label] for label, _ in episodes],
    )
    targets = [sorted(contexts[label].targets) for label, _ in episodes] if design.change == "interventions" else []
    return Stream(
        [rows for _, rows in episodes], truth, [rows for _, rows in held_out], simulation.categorical, targets
    )


def _changes(regimes: list[Regime], design: Experiment) -> list[list[int]] | None:
    """By context and variable. Wholly different networks have no usual mechanisms to depart from."""
    if design.change == "networks":
        return None
    changes = np.zeros((len(regimes), len(regimes[0].system.graph)), dtype=int)
    for label, regime in enumerate(regimes):
        for target in regime.targets:
            # Each context has a constant of its own, but a target's uniform distribution is the same in all.
            changes[label, target] = changes[:, target].max() + 1 if design.constant else 1
    return changes.tolist()


def _regimes(draw: Callable[[], System | Network], design: Experiment, rng: Generator) -> list[Regime]:
    """The first is a system left alone. The others intervene on it, or are systems of their own."""
    first = draw()
    further = len(design.episodes) - 1
    if design.change == "interventions":
        others = [Regime(first, targets) for targets in intervention_targets(first.graph, further, rng)]
    else:
        others = [Regime(draw()) for _ in range(further)]
    return [Regime(first), *others]


def intervention_targets(graph: Graph, count: int, rng: Generator) -> list[list[int]]:
    """Sets of at most log2(d) variables. Each holds a non-root, and no two hold the same non-roots."""
    d = len(graph)
    most_targets = int(np.log2(d))
    non_roots = frozenset(np.flatnonzero(graph.any(axis=0)).tolist())
    found: dict[frozenset[int], list[int]] = {}
    while len(found) < count:
        size = rng.integers(1, most_targets + 1)
        targets = rng.choice(d, size, replace=False).tolist()
        cut_off = non_roots.intersection(targets)  # only these change the graph
        if cut_off:
            found.setdefault(cut_off, targets)
    return list(found.values())
