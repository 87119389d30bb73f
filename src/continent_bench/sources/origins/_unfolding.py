"""What the simulated series share."""

from itertools import product

from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.dynamics import Dynamics, random_dynamics
from continent_bench.sources.mechanisms import mechanism_named
from continent_bench.sources.noises import NOISES
from continent_bench.sources.series import SeriesSource
from continent_bench.sources.source import Cell, Run


class SimulatedSeries(SeriesSource):
    longest_delay = 0  # in rows
    loops = 0  # how many delayed edges close a cycle

    def system(self, design: Experiment, run: Run, rng: Generator) -> Dynamics:
        draw = mechanism_named(run.mechanism, design.plugin_folder)
        noise = NOISES[run.noise]
        return random_dynamics(run.d, draw, noise, rng, design.edges_per_node, self.longest_delay, self.loops)

    def used_mechanisms(self, design: Experiment) -> list[str]:
        return list(design.mechanisms)

    def cells(self, design: Experiment, seed: int) -> list[Cell]:
        return [Cell(*values) for values in product(design.mechanisms, design.noises, design.sizes)]
