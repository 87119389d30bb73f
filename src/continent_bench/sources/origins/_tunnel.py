"""The light tunnel's runs, in the 20 variables that vary in its reference run."""

from dataclasses import dataclass
from zipfile import ZipFile

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Graph, Rows
from continent_bench.sources.downloads import verified
from continent_bench.sources.source import Recording

CHAMBER_ZIP = "chamber/lt_interventions_standard_v1.zip"
CHAMBER_TRUTH = "chamber/adjacency_lt_standard.csv"
VARYING = 20


@dataclass(frozen=True)
class Intervention:
    rows: Rows
    changed: list[int]  # its target; or, if that is a setting and not a variable, the variables that it acts on
    on_variable: bool


@dataclass(frozen=True)
class Tunnel:
    reference: Rows
    interventions: list[Intervention]
    graph: Graph

    def recording(self, interventions: list[Intervention], most_rows: int, rng: Generator) -> Recording:
        """An episode for the reference run, and one for each of these."""
        recorded = [self.reference, *(intervention.rows for intervention in interventions)]
        episodes = [rng.permutation(rows)[:most_rows] for rows in recorded]
        changes = np.zeros((len(episodes), len(self.graph)), dtype=int)
        for episode, intervention in enumerate(interventions, 1):
            numbers_so_far = changes[:, intervention.changed].max(axis=0)
            changes[episode, intervention.changed] = numbers_so_far + 1
        targets = [[], *(intervention.changed for intervention in interventions)]
        return Recording(episodes, self.graph, changes=changes.tolist(), targets=targets)


def read_tunnel() -> Tunnel:
    import pandas as pd

    truth = pd.read_csv(verified(CHAMBER_TRUTH), index_col=0)
    with ZipFile(verified(CHAMBER_ZIP)) as archive:
        tables = {name: pd.read_csv(archive.open(file)) for name, file in _files_by_name(archive).items()}
    reference = tables.pop("reference")
    columns = [name for name in truth.columns if reference[name].nunique() > 1]

    interventions = []
    for name, table in tables.items():
        target, _, _strength = name.rpartition("_")
        on_variable = target in columns
        children = np.flatnonzero(truth.loc[target, columns]).tolist()
        changed = [columns.index(target)] if on_variable else children
        interventions.append(Intervention(table[columns].to_numpy(float), changed, on_variable))
    graph = truth.loc[columns, columns].to_numpy() > 0
    return Tunnel(reference[columns].to_numpy(float), interventions, graph)


def _files_by_name(archive: ZipFile) -> dict[str, str]:
    """The archive's tables, under such names as `red_strong` for uniform_red_strong.csv."""
    tables = [file for file in sorted(archive.namelist()) if file.endswith(".csv")]
    return {file.split("uniform_")[1].removesuffix(".csv"): file for file in tables}
