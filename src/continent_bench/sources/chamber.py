"""The source `chamber`: the 20 variables that vary in the light tunnel's reference run."""

from zipfile import ZipFile

import pandas as pd
from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import verified
from continent_bench.sources.source import Pool, Recording, Run, Source, draw_pool

CHAMBER_ZIP = "chamber/lt_interventions_standard_v1.zip"
CHAMBER_TRUTH = "chamber/adjacency_lt_standard.csv"


class Chamber(Source):
    sizes = (20,)

    def load(self, design: Experiment, run: Run, rng: Generator) -> Pool | Recording:
        """The reference run alone, or with an episode for each intervention on one of its variables."""
        truth = pd.read_csv(verified(CHAMBER_TRUTH), index_col=0)
        with ZipFile(verified(CHAMBER_ZIP)) as archive:
            files = _files_by_name(archive)
            reference = pd.read_csv(archive.open(files["reference"]))
            columns = [name for name in truth.columns if reference[name].nunique() > 1]
            graph = truth.loc[columns, columns].to_numpy() > 0
            if design.change == "none":
                return draw_pool(reference[columns].to_numpy(float), graph, design, rng)

            tables = [reference]
            for name, file in files.items():
                target, _, _strength = name.rpartition("_")
                if target in columns:
                    tables.append(pd.read_csv(archive.open(file)))
        recorded = [table[columns].to_numpy(float) for table in tables]
        episodes = [rng.permutation(rows)[: design.rows] for rows in recorded]
        return Recording(episodes, graph)


def _files_by_name(archive: ZipFile) -> dict[str, str]:
    """The archive's tables, under such names as `red_strong` for uniform_red_strong.csv."""
    tables = [file for file in sorted(archive.namelist()) if file.endswith(".csv")]
    return {file.split("uniform_")[1].removesuffix(".csv"): file for file in tables}
