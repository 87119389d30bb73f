"""The source `cdt`: the generator and the settings that made the authors' polynomial files."""

import random
from importlib.util import find_spec

import numpy as np
from numpy.random import Generator

from continent_bench.settings.errors import require
from continent_bench.settings.schema import Experiment
from continent_bench.sources.source import Cell, Pool, Run, Source, draw_pool

NOISE_COEFFICIENT = 0.3  # the authors' choice
GLOBAL_SEEDS = 2**32  # NumPy's global generator takes no larger seed


class Cdt(Source):
    def load(self, design: Experiment, run: Run, rng: Generator) -> Pool:
        import networkx as nx
        from cdt.data import AcyclicGraphGenerator

        seed = int(rng.integers(GLOBAL_SEEDS))
        np.random.seed(seed)  # cdt draws from both global generators
        random.seed(seed)
        generator = AcyclicGraphGenerator(
            "polynomial",
            "uniform",
            NOISE_COEFFICIENT,
            dag_type="erdos",
            npoints=sum(design.episodes) * design.rows,
            nodes=run.d,
            expected_degree=design.edges_per_node,
        )
        table, network = generator.generate()
        columns = rng.permutation(table.columns).tolist()
        rows = table[columns].to_numpy(float)
        graph = nx.to_numpy_array(network, columns) > 0
        return draw_pool(rows, graph, design, rng)

    def cells(self, design: Experiment, seed: int) -> list[Cell]:
        return [Cell("poly", "uniform", d) for d in design.sizes]

    def check(self, key: str, design: Experiment) -> None:
        require(find_spec("cdt"), key, "this package's extra [cdt] to be installed", "no cdt")


SOURCE = Cdt()
