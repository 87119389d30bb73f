"""The source `danube`: 428 floods at 31 gauges (Asadi, Davison and Engelke, 2015). The truth is the river's flow."""

from numpy.random import Generator

from continent_bench.answers import from_edges
from continent_bench.settings.schema import Experiment
from continent_bench.sources.origins._families import from_r, in_standard_deviations
from continent_bench.sources.origins._public import PublicSource
from continent_bench.sources.source import Recording, Run


class Danube(PublicSource):
    folder = "danube"
    sizes = (31,)

    def load(self, design: Experiment, run: Run, rng: Generator) -> Recording:
        river = from_r("danube/danube.rda")
        edges = [(int(upstream) - 1, int(downstream) - 1) for upstream, downstream in river["flow_edges"]]
        return Recording([in_standard_deviations(river["data_clustered"])], from_edges(edges, run.d))


SOURCE = Danube()
