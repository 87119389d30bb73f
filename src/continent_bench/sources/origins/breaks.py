"""The source `breaks`: a simulated series in which one variable gets an offset, one a gain and one a noise scale."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Break
from continent_bench.settings.errors import require
from continent_bench.settings.schema import Experiment
from continent_bench.sources.dynamics import Dynamics, Update
from continent_bench.sources.origins._unfolding import SimulatedSeries
from continent_bench.sources.series import Series
from continent_bench.sources.source import Run

OFFSETS = (-1.5, -1.0, 1.0, 1.5)  # on every row, in standard deviations of the variable's noise
GAINS = (0.3, 2.0)  # on the sum of the parents' terms
SCALES = (0.5, 2.0)  # on the noise
SHORTEST_SHARE = 0.1  # of the rows: the least that lie between two breaks, or between a break and an end
LEAST_ROWS = 10  # with fewer, two breaks could share a row


class Breaks(SimulatedSeries):
    task = "breaks"

    def load(self, design: Experiment, run: Run, rng: Generator) -> Series:
        """Its truth has no graph, as the methods are asked for none."""
        system = self.system(design, run, rng)
        changed = _changed_updates(system, rng)
        changes = dict(zip(_spaced_rows(len(changed), design.rows, rng), changed))
        breaks = sorted(Break(0, row, node) for row, (node, _) in changes.items())
        return Series([system.sample(design.rows, rng, changes)], None, breaks=breaks)

    def check(self, key: str, design: Experiment) -> None:
        super().check(key, design)
        require(design.rows >= LEAST_ROWS, f"{key}.rows", f"at least {LEAST_ROWS}", design.rows)


def _changed_updates(system: Dynamics, rng: Generator) -> list[tuple[int, Update]]:
    """Of three different variables. Only one with parents can get a gain."""
    updates = system.updates
    gained = int(rng.choice([node for node, update in updates.items() if update.terms]))
    moved, scaled = rng.choice([node for node in updates if node != gained], 2, replace=False).tolist()
    return [
        (moved, replace(updates[moved], offset=rng.choice(OFFSETS) * updates[moved].noise_sd)),
        (gained, replace(updates[gained], gain=rng.choice(GAINS) * updates[gained].gain)),
        (scaled, replace(updates[scaled], noise_sd=rng.choice(SCALES) * updates[scaled].noise_sd)),
    ]


def _spaced_rows(count: int, n: int, rng: Generator) -> list[int]:
    """In a random order."""
    shortest = int(SHORTEST_SHARE * n)
    spare = np.sort(rng.integers(n - (count + 1) * shortest + 1, size=count))
    return rng.permutation(spare + shortest * np.arange(1, count + 1)).tolist()


SOURCE = Breaks()
