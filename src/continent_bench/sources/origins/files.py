"""The source `files`: a user's own data set. Its reader loads the library, so it is imported only when needed."""

from glob import glob
from pathlib import Path

from numpy.random import Generator

from continent_bench.settings.errors import require
from continent_bench.settings.schema import Experiment
from continent_bench.sources.source import Pool, Recording, Run, Source, draw_pool


class Files(Source):
    least_size = 1  # the files set the size, and nothing is intervened on

    def load(self, design: Experiment, run: Run, rng: Generator) -> Pool | Recording:
        from continent_bench.sources.own_data import read

        episodes, graph = read(design)
        if len(episodes) == 1:
            return draw_pool(episodes[0], graph, design, rng)
        return Recording(episodes, graph)

    def own_files(self, design: Experiment) -> list[str]:
        return [*sorted(glob(design.path)), design.truth]

    def complete(self, key: str, design: Experiment, base: Path) -> None:
        from continent_bench.sources.own_data import read

        require(design.path and design.truth, key, "both path and truth", "")
        design.path = str(base / design.path)
        design.truth = str(base / design.truth)
        _, graph = read(design)
        design.sizes = [len(graph)]


SOURCE = Files()
