"""Streams in which each episode is drawn on its own from one system, with its own departures and selection."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.system import System
from continent_bench.streams.departures import Departures, departed_systems, draw_departures
from continent_bench.streams.stream import Stream, Truth
from continent_bench.streams.windows import WINDOWS, draw_episode, scored_variables


def is_drawn_afresh(design: Experiment) -> bool:
    """If not, each context's rows are drawn at once, and then cut into episodes."""
    departs = bool(design.shifts) or design.roots != "still"
    return departs or design.selection in WINDOWS or design.autocorrelation != 0


def draw_afresh(usual: System, design: Experiment, rng: Generator) -> Stream:
    d = len(usual.graph)
    departures = draw_departures(usual.graph, design, rng)
    systems = departed_systems(usual, departures, rng)
    scored = scored_variables(d, design, rng)
    episodes = [draw_episode(system, variables, design, rng) for system, variables in zip(systems, scored)]

    changes = np.column_stack([_mechanism_numbers(departures, node) for node in range(d)])
    is_effect = usual.graph.any(axis=0)
    labels = _numbered([tuple(row) for row in changes[:, is_effect]])
    contexts = [systems[labels.index(label)] for label in range(max(labels) + 1)]
    held_out_labels = [label for label in range(len(contexts)) for _ in range(design.held_out)]
    held_out = [contexts[label].sample(design.rows, rng) for label in held_out_labels]
    is_on_one_variable = design.selection == "window" and design.summed == 1

    truth = Truth(
        graphs=[context.graph for context in contexts],
        labels=labels,
        overall=usual.graph,
        held_out=held_out_labels,
        selected=[scored[0][0] if is_on_one_variable else None] * len(contexts),
        changes=changes.tolist(),
    )
    return Stream(episodes, truth, held_out, usual.categorical())


def _mechanism_numbers(by_episode: list[Departures], node: int) -> list[int]:
    """By episode. The usual mechanism is 0, even if no episode has it."""
    own = [departures.get(node) for departures in by_episode]
    return _numbered([None, *own])[1:]


def _numbered(items: Sequence[Hashable]) -> list[int]:
    """Equal items share a number. Numbers count from 0, in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(item, len(numbers)) for item in items]
