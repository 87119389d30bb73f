"""The source `delays`: a simulated series with delayed causes and feedback."""

from numpy.random import Generator

from continent_bench.answers import from_edges
from continent_bench.settings.schema import Experiment
from continent_bench.sources.origins._unfolding import SimulatedSeries
from continent_bench.sources.series import Series
from continent_bench.sources.source import Run


class Delays(SimulatedSeries):
    task = "delays"
    longest_delay = 3
    loops = 3

    def load(self, design: Experiment, run: Run, rng: Generator) -> Series:
        system = self.system(design, run, rng)
        graph = from_edges([(link.cause, link.effect) for link in system.links], run.d)
        return Series([system.sample(design.rows, rng)], graph, links=system.links)


SOURCE = Delays()
