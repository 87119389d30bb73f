"""Random systems that unfold in time. A variable follows its own last value, and its parents after their delays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Graph, Link, Rows
from continent_bench.sources.graphs import random_graph
from continent_bench.sources.mechanisms import Function, Mechanism
from continent_bench.sources.simulation import TERM_SDS

OWN_WEIGHTS = (0.3, 0.7)  # of a variable's last value
NOISE_SDS = (0.7, 1.3)  # as large as one parent's term
BOUND = 6.0  # standard deviations; a term is flat beyond them, so that no loop can run away
CHAINS = 1000  # copies of a system that run side by side; they give each variable's scale to about 2%
SETTLING_ROWS = 100  # after so many, a system has forgotten its start
MOST_MEMORY = 0.2  # the correlation with its start that a variable may keep then; chance gives 0.03
MOST_DRIFT = 0.25  # how far a mean or a standard deviation may then lie from 0 or 1
ATTEMPTS = 100  # at a stable system; nearly every draw is one

Noise = Callable[[Generator, int], Rows]


class Term(NamedTuple):
    cause: int
    lag: int
    function: Function
    weight: float


@dataclass(frozen=True)
class Update:
    """How one variable gets its next value."""

    own_weight: float
    terms: list[Term]
    noise_sd: float
    centre: float = 0.0  # of the terms' sum
    gain: float = 1.0  # on that sum
    offset: float = 0.0

    def signal(self, rows: Rows, t: int) -> Rows:
        """`rows` is indexed by time, variable and chain."""
        total = np.zeros(rows.shape[2])
        for cause, lag, function, weight in self.terms:
            total += weight * function(rows[t - lag, cause].clip(-BOUND, BOUND))
        return total

    def news(self, rows: Rows, t: int, noise: Rows) -> Rows:
        """All that is added to the variable's own past."""
        return self.offset + self.gain * (self.signal(rows, t) - self.centre) + self.noise_sd * noise


@dataclass(frozen=True)
class Dynamics:
    updates: dict[int, Update]  # in the causal order of the edges without a delay
    noise: Noise

    @property
    def links(self) -> list[Link]:
        return sorted(Link(term.cause, node, term.lag) for node, own in self.updates.items() for term in own.terms)

    @property
    def reach(self) -> int:
        """How many rows it looks back."""
        return max([1, *(link.lag for link in self.links)])

    def sample(self, n: int, rng: Generator, changes: Mapping[int, tuple[int, Update]] | None = None) -> Rows:
        """`changes` gives, by row, a variable and the update that it has from that row on."""
        start = np.zeros((self.reach, len(self.updates), 1))
        later = {SETTLING_ROWS + row: change for row, change in (changes or {}).items()}
        return self.continued(start, SETTLING_ROWS + n, rng, later)[SETTLING_ROWS:, :, 0]

    def continued(self, past: Rows, n: int, rng: Generator, changes: Mapping[int, tuple[int, Update]]) -> Rows:
        """The next rows of each chain."""
        rows = np.concatenate([past, np.zeros((n, *past.shape[1:]))])
        noise = self.noise(rng, rows.size).reshape(rows.shape)
        updates = dict(self.updates)
        for row, t in enumerate(range(len(past), len(rows))):
            if row in changes:
                updates.update([changes[row]])
            for node, update in updates.items():
                rows[t, node] = update.own_weight * rows[t - 1, node] + update.news(rows, t, noise[t, node])
        return rows[len(past) :]


def random_dynamics(
    d: int, draw: Mechanism, noise: Noise, rng: Generator, edges_per_node: float, longest: int = 0, loops: int = 0
) -> Dynamics:
    """A random DAG with a delay of 0 to `longest` rows on each edge, and `loops` delayed edges that close cycles.

    Each variable has variance 1, which hides its depth.
    """
    for _ in range(ATTEMPTS):
        graph, order = random_graph("erdos_renyi", d, edges_per_node, rng)
        links = [Link(cause, effect, int(rng.integers(longest + 1))) for cause, effect in np.argwhere(graph).tolist()]
        links += [Link(*edge, int(rng.integers(1, longest + 1))) for edge in _feedback(graph, loops, rng)]
        updates = {node: _random_update([own for own in links if own.effect == node], draw, rng) for node in order}
        system, past = _standardised(Dynamics(updates, noise), rng)
        if _is_stable(system, past, rng):
            return system
    raise ValueError(f"none of {ATTEMPTS} random systems was stable; try fewer edges or another mechanism")


def _feedback(graph: Graph, count: int, rng: Generator) -> list[tuple[int, int]]:
    """Edges from a variable back to an ancestor. The first goes to a parent, so that one pair acts both ways."""
    if not count:
        return []
    ancestors = graph.copy()
    for node in range(len(graph)):
        ancestors |= np.outer(ancestors[:, node], ancestors[node])
    first = rng.choice(np.argwhere(graph))
    ancestors[tuple(first)] = False
    pairs = [first, *rng.permutation(np.argwhere(ancestors))[: count - 1]]
    return [(int(descendant), int(ancestor)) for ancestor, descendant in pairs]


def _random_update(links: list[Link], draw: Mechanism, rng: Generator) -> Update:
    terms = []
    for link in links:
        function = draw(rng)
        weight = rng.uniform(*TERM_SDS) / function(rng.standard_normal(CHAINS)).std()
        terms.append(Term(link.cause, link.lag, function, weight))
    return Update(rng.uniform(*OWN_WEIGHTS), terms, rng.uniform(*NOISE_SDS))


def _standardised(system: Dynamics, rng: Generator) -> tuple[Dynamics, Rows]:
    """In a loop, each scale depends on all others. So many chains run, and every step sets the scales anew.

    Also the chains' last rows.
    """
    rows = rng.standard_normal((system.reach + SETTLING_ROWS, len(system.updates), CHAINS))
    updates = {}
    for t in range(system.reach, len(rows)):
        for node, unscaled in system.updates.items():
            signal = unscaled.signal(rows, t)
            news = signal - signal.mean() + unscaled.noise_sd * system.noise(rng, CHAINS)
            kept = unscaled.own_weight * rows[t - 1, node]
            # The positive root of: mean((kept + factor * news) ** 2) = 1.
            shared, spread = np.mean(kept * news), np.mean(news**2)
            factor = (np.sqrt(shared**2 + spread * (1 - np.mean(kept**2))) - shared) / spread
            rows[t, node] = kept + factor * news
            updates[node] = replace(unscaled, centre=signal.mean(), gain=factor, noise_sd=factor * unscaled.noise_sd)
    return replace(system, updates=updates), rows[-system.reach :]


def _is_stable(system: Dynamics, past: Rows, rng: Generator) -> bool:
    """Left to itself, it keeps its means and its scales, and forgets where it was."""
    first, last = past[-1], system.continued(past, SETTLING_ROWS, rng, {})[-1]
    drift = max(np.abs(last.mean(axis=1)).max(), np.abs(last.std(axis=1) - 1).max())
    return bool(drift < MOST_DRIFT and np.abs(np.mean(first * last, axis=1)).max() < MOST_MEMORY)
