"""The source `servers`: two monitored IT systems with their experts' graphs (Aït-Bachir et al., 2023)."""

from numpy.random import Generator

from continent_bench.answers import from_edges
from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import verified
from continent_bench.sources.origins._families import Family, in_standard_deviations
from continent_bench.sources.source import Recording, Run

FILES = {"storm": ("storm_data_normal.csv", "storm_structure.txt"), "web": ("preprocessed_1.csv", "structure.txt")}


class Servers(Family):
    sets_aside = False

    def load(self, design: Experiment, run: Run, rng: Generator) -> Recording:
        import pandas as pd

        rows_file, truth_file = map(verified, self.public_files(design, run))
        table = pd.read_csv(rows_file, index_col=0)
        places = [table.columns.tolist().index(name) for name in truth_file.read_text().split()]
        edges = list(zip(places[::2], places[1::2]))
        return Recording([in_standard_deviations(table)], from_edges(edges, run.d))

    def every_member(self, design: Experiment) -> dict[str, int]:
        return {"storm": 8, "web": 10}

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        system = self.member(design, run)
        return [f"servers/{system}/{name}" for name in FILES[system]]


SOURCE = Servers()
