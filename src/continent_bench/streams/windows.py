"""Selection by a window: each episode is a fresh draw, of which only the rows in a range of some score are kept."""

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Rows
from continent_bench.settings.schema import Experiment
from continent_bench.sources.system import System

WINDOWS = ("window", "window_each")  # on the same variables throughout, or on others in each episode


def scored_variables(d: int, design: Experiment, rng: Generator) -> list[list[int]]:
    """By episode: the variables whose sum is its score. There are none without a window."""
    count = sum(design.episodes)

    def draw() -> list[int]:
        return rng.choice(d, design.summed, replace=False).tolist()

    match design.selection:
        case "window":
            return [draw()] * count
        case "window_each":
            return [draw() for _ in range(count)]
    return [[] for _ in range(count)]


def draw_episode(system: System, scored: list[int], design: Experiment, rng: Generator) -> Rows:
    """The window lies anywhere among the ranks of the score. The rows that it keeps stay in their order."""
    if not scored:
        return system.sample(design.rows, rng)
    kept_share = 1 - design.selection_strength
    candidates = system.sample(round(design.rows / kept_share), rng)
    score = candidates[:, scored].sum(axis=1)
    by_score = np.argsort(score, kind="stable")
    first = rng.integers(len(candidates) - design.rows + 1)
    kept = by_score[first : first + design.rows]
    return candidates[np.sort(kept)]
