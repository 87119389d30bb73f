"""The light tunnel's reference run: alone, or with an episode for each intervention on one of its variables."""

from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.origins._public import PublicSource
from continent_bench.sources.origins._tunnel import VARYING, read_tunnel
from continent_bench.sources.source import Pool, Recording, Run, draw_pool


class Chamber(PublicSource):
    folder = "chamber"
    sizes = (VARYING,)

    def load(self, design: Experiment, run: Run, rng: Generator) -> Pool | Recording:
        tunnel = read_tunnel()
        if design.change == "none":
            return draw_pool(tunnel.reference, tunnel.graph, design, rng)
        on_variables = [intervention for intervention in tunnel.interventions if intervention.on_variable]
        return tunnel.recording(on_variables, design.rows, rng)


SOURCE = Chamber()
