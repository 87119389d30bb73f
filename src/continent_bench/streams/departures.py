"""How single episodes depart from a system's usual mechanisms."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Graph
from continent_bench.settings.schema import Experiment
from continent_bench.sources.system import Equation, System

# There are few amounts of each kind, so that the same departure comes back in other episodes.
AMOUNTS = {
    "offset": (-0.8, -0.4, 0.4, 0.8),  # in standard deviations of the variable; its noise has about 0.3
    "gain": (0.0, 0.5, 1.5),  # on the sum of the parents' terms; 0 cuts their edges
    "scale": (0.5, 2.0),  # on the noise
}
SHIFTS = (*AMOUNTS, "function")
ALIKE = 0.8  # a new term that correlates more with the old one would hardly be a change, so it is negated
CALIBRATION_ROWS = 2000  # they give a new term's size to about 2%
ROOT_RANGE = 3.0  # standard deviations over which a moving root's mean ranges
SEASON_AMPLITUDE = 1.0  # in standard deviations
SEASON_LENGTH = 12  # episodes, as if they were months
SEASON_DIGITS = 6  # rounding gives months of the same height the very same offset


@dataclass(frozen=True)
class Departure:
    kind: str  # one of SHIFTS
    amount: float = 0.0
    parent: int = -1  # whose edge gets its other function

    def cuts(self) -> bool:
        return self.kind == "gain" and self.amount == 0


Departures = dict[int, Departure]  # those of one episode, by variable


def draw_departures(graph: Graph, design: Experiment, rng: Generator) -> list[Departures]:
    """By episode. Shifts fall on effects only, so they never meet the movements of the roots."""
    movements = ROOTS[design.roots](graph, sum(design.episodes), rng)
    return [moved | _shifts(graph, design, rng) for moved in movements]


def _shifts(graph: Graph, design: Experiment, rng: Generator) -> Departures:
    if not design.shifts:
        return {}
    effects = np.flatnonzero(graph.any(axis=0))
    count = min(int(rng.choice(design.shifted)), len(effects))
    departures = {}
    for node in rng.choice(effects, count, replace=False).tolist():
        kind = str(rng.choice(design.shifts))
        if kind == "function":
            parents = np.flatnonzero(graph[:, node])
            departures[node] = Departure(kind, parent=int(rng.choice(parents)))
        else:
            departures[node] = Departure(kind, float(rng.choice(AMOUNTS[kind])))
    return departures


def _still(graph: Graph, count: int, rng: Generator) -> list[Departures]:
    return [{} for _ in range(count)]


def _moving(graph: Graph, count: int, rng: Generator) -> list[Departures]:
    """One root with children has another mean in every episode. The middle one is its usual mean."""
    roots_with_children = np.flatnonzero(~graph.any(axis=0) & graph.any(axis=1))
    root = int(rng.choice(roots_with_children))
    steps = rng.permutation(count) - count // 2
    return [_offsets({root: step * ROOT_RANGE / count}) for step in steps]


def _seasons(graph: Graph, count: int, rng: Generator) -> list[Departures]:
    """Every root's mean follows a sine, with a phase of its own."""
    roots = np.flatnonzero(~graph.any(axis=0)).tolist()
    phases = rng.integers(SEASON_LENGTH, size=len(roots))
    movements = []
    for episode in range(count):
        angles = 2 * np.pi * (episode + phases) / SEASON_LENGTH
        heights = np.round(SEASON_AMPLITUDE * np.sin(angles), SEASON_DIGITS)
        movements.append(_offsets(dict(zip(roots, heights))))
    return movements


def _offsets(amounts: dict[int, float]) -> Departures:
    return {node: Departure("offset", float(amount)) for node, amount in amounts.items() if amount != 0}


ROOTS: dict[str, Callable[[Graph, int, Generator], list[Departures]]] = {
    "still": _still,
    "moving": _moving,
    "seasons": _seasons,
}


def departed_systems(usual: System, by_episode: list[Departures], rng: Generator) -> list[System]:
    """The system of each episode. The same departure of the same variable always has the same equation."""
    made: dict[tuple[int, Departure], Equation] = {}
    systems = []
    for departures in by_episode:
        graph = usual.graph.copy()
        equations = dict(usual.equations)
        for node, departure in departures.items():
            if (node, departure) not in made:
                made[node, departure] = _departed(usual, node, departure, rng)
            equations[node] = made[node, departure]
            if departure.cuts():
                graph[:, node] = False
        systems.append(replace(usual, graph=graph, equations=equations))
    return systems


def _departed(system: System, node: int, departure: Departure, rng: Generator) -> Equation:
    """Only an offset moves the variable's mean."""
    usual = system.equations[node]
    amount = departure.amount
    match departure.kind:
        case "offset":
            return replace(usual, centre=usual.centre - amount * usual.scale)
        case "gain":
            terms = {parent: (function, amount * weight) for parent, (function, weight) in usual.terms.items()}
            return replace(usual, terms=terms, centre=amount * usual.centre)
        case "scale":
            return replace(usual, noise_sd=amount * usual.noise_sd)
    return _with_new_function(system, usual, departure.parent, rng)


def _with_new_function(system: System, usual: Equation, parent: int, rng: Generator) -> Equation:
    """The new term has the mean and the spread of the old one."""
    if system.mechanism is None:
        raise ValueError("a new function needs a system that has its `mechanism`")
    rows = replace(system, autocorrelation=0.0).sample_with_hidden(CALIBRATION_ROWS, rng)
    function = system.equations[parent].form.draw_effect(system.mechanism, rng)
    unweighted = replace(usual, terms={parent: (function, 1.0)})
    old_term = usual.term(parent, rows)
    new_term = unweighted.term(parent, rows)

    is_alike = np.corrcoef(old_term, new_term)[0, 1] > ALIKE
    sign = -1 if is_alike else 1
    weight = sign * old_term.std() / new_term.std()
    centre = usual.centre + weight * new_term.mean() - old_term.mean()
    return replace(usual, terms=usual.terms | {parent: (function, weight)}, centre=centre)
