"""The source `simulated`: our own random systems."""

from dataclasses import fields
from functools import partial
from itertools import product

from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.simulation import Traits, random_system
from continent_bench.sources.source import Cell, Run, Simulator, Source, check_contexts


class Simulated(Source):
    simulates = True

    def load(self, design: Experiment, run: Run, rng: Generator) -> Simulator:
        traits = Traits(**{trait.name: getattr(design, trait.name) for trait in fields(Traits)})
        return Simulator(partial(random_system, run.d, run.mechanism, run.noise, rng, design.edges_per_node, traits))

    def used_mechanisms(self, design: Experiment) -> list[str]:
        return list(design.mechanisms)

    def cells(self, design: Experiment, seed: int) -> list[Cell]:
        return [Cell(*values) for values in product(design.mechanisms, design.noises, design.sizes)]

    def check(self, key: str, design: Experiment) -> None:
        check_contexts(key, design)


SOURCE = Simulated()
