"""The source `incidents`: healthy rows of a random system, and a small batch in which one mechanism departs."""

from dataclasses import replace
from itertools import product

from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.incidents import Incident, IncidentSource
from continent_bench.sources.simulation import Traits, random_system
from continent_bench.sources.source import Cell, Run
from continent_bench.sources.system import Equation

INCIDENT_ROWS = 20
KINDS = ("offset", "gain", "scale")  # the seeds take turns
OFFSETS = (-3.0, -2.0, 2.0, 3.0)  # in standard deviations of the variable's noise
GAINS = (0.0, 2.0)  # on the sum of the parents' terms
SCALE = 3.0  # on the noise


class Incidents(IncidentSource):
    def load(self, design: Experiment, run: Run, rng: Generator) -> Incident:
        """Its truth has no graph, as the methods are asked for none. Only a variable with parents can get a gain."""
        traits = Traits(plugin_folder=design.plugin_folder)
        usual = random_system(run.d, run.mechanism, run.noise, rng, design.edges_per_node, traits)
        kind = KINDS[run.seed % len(KINDS)]
        origin = int(rng.choice([node for node, own in usual.equations.items() if own.terms or kind != "gain"]))
        departed = replace(usual, equations=usual.equations | {origin: _departed(usual.equations[origin], kind, rng)})
        return Incident([usual.sample(design.rows, rng), departed.sample(INCIDENT_ROWS, rng)], None, origins=[origin])

    def used_mechanisms(self, design: Experiment) -> list[str]:
        return list(design.mechanisms)

    def cells(self, design: Experiment, seed: int) -> list[Cell]:
        return [Cell(*values) for values in product(design.mechanisms, design.noises, design.sizes)]


def _departed(usual: Equation, kind: str, rng: Generator) -> Equation:
    """Only an offset moves the variable's mean."""
    if kind == "offset":
        return replace(usual, centre=usual.centre - rng.choice(OFFSETS) * usual.noise_sd)
    if kind == "gain":
        gain = rng.choice(GAINS)
        terms = {parent: (function, gain * weight) for parent, (function, weight) in usual.terms.items()}
        return replace(usual, terms=terms, centre=gain * usual.centre)
    return replace(usual, noise_sd=SCALE * usual.noise_sd)


SOURCE = Incidents()
