"""All 59 runs of the light tunnel. Most change a sensor's setting, and with it the mechanism of that sensor."""

from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.origins._public import PublicSource
from continent_bench.sources.origins._tunnel import VARYING, read_tunnel
from continent_bench.sources.source import Recording, Run


class WholeChamber(PublicSource):
    folder = "chamber"
    sizes = (VARYING,)

    def load(self, design: Experiment, run: Run, rng: Generator) -> Recording:
        tunnel = read_tunnel()
        return tunnel.recording(tunnel.interventions, design.rows, rng)


SOURCE = WholeChamber()
