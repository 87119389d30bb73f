"""Where each experiment's rows come from: the runs that it holds, the files that they need, and their streams."""

import hashlib
import random
import zipfile
from dataclasses import asdict, dataclass
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from numpy.random import Generator

from continent_bench.answers import Graph, Rows, from_edges
from continent_bench.downloads import DataError, catalogue, verified
from continent_bench.episodes import Stream, Truth, one_context, simulate
from continent_bench.schema import Experiment
from continent_bench.simulation import random_system

AUTHORS = {  # the numbers of the files on which the published runs were made
    ("poly", 5): range(1, 16, 2),
    ("poly", 10): range(17, 30, 2),
    ("poly", 15): range(31, 46, 2),
    ("osc", 5): range(1, 26, 2),
    ("osc", 10): range(27, 50, 2),
    ("osc", 15): range(51, 76, 2),
}
AUTHORS_NOISE = {"poly": "uniform", "osc": "gaussian"}
GENES = {
    5: [22, 29, 65, 711, 995],
    15: [354, 327, 72, 809, 138, 586, 459, 720, 916, 309, 567, 984, 473, 733, 446],
}
REGED_FILES = {500: "reged/reged0_train.data", 20000: "reged/reged0_test.data"}
CHAMBER_ZIP, CHAMBER_TRUTH = "chamber/lt_interventions_standard_v1.zip", "chamber/adjacency_lt_standard.csv"
OZONE = "tuebingen/pair0049.txt"


@dataclass(frozen=True)
class Run:
    """The identity of one stream. All its randomness follows from this, and not from its place in a grid."""

    experiment: str
    source: str
    mechanism: str
    noise: str
    d: int
    seed: int

    def generator(self) -> Generator:
        return np.random.default_rng(list(hashlib.sha256(repr(asdict(self)).encode()).digest()))


def runs(design: Experiment, seed: int) -> list[Run]:
    """The runs of one seed. For the authors' data, the seed counts through the files."""
    if design.source == "simulated":
        cells = list(product(design.mechanisms, design.noises, design.sizes))
    elif design.source == "authors":
        wanted = product(design.mechanisms, design.sizes)
        cells = [(m, AUTHORS_NOISE[m], d) for m, d in wanted if seed < len(AUTHORS.get((m, d), ()))]
    elif design.source == "cdt":
        cells = [("poly", "uniform", d) for d in design.sizes]
    else:
        cells = [("real", "real", d) for d in design.sizes]
    return [Run(design.name, design.source, *cell, seed) for cell in cells]


def seed_range(batch: str) -> range:
    """A job's files are named after its first and last seed, such as 0-4."""
    first, last = map(int, batch.split("-"))
    return range(first, last + 1)


def needed_files(design: Experiment, run: Run) -> list[str]:
    if run.source == "authors":
        stem = f"authors/{run.mechanism}/data{AUTHORS[run.mechanism, run.d][run.seed]}"
        return [f"{stem}.txt", f"{stem}_truth.txt"]
    if run.source == "reged":
        return [REGED_FILES[design.reged_rows], "reged/reged_truth.txt"]
    return [name for name in catalogue() if name.startswith(f"{run.source}/")]


def stream(design: Experiment, run: Run) -> Stream:
    rng = run.generator()
    if run.source == "simulated":
        return simulate(
            partial(random_system, run.d, run.mechanism, run.noise, rng, design.edges_per_node), design, rng
        )
    makers = {"authors": _authors, "cdt": _cdt, "reged": _reged, "sachs": _sachs, "chamber": _chamber, "files": _files}
    return makers[run.source](design, run, rng)


def _sample(rows: Rows, graph: Graph, design: Experiment, rng: Generator) -> Stream:
    return one_context(rng.permutation(rows)[: sum(design.episodes) * design.rows], graph, design, rng)


def _authors(design: Experiment, run: Run, rng: Generator) -> Stream:
    rows, truth = (np.loadtxt(verified(name), delimiter=",") for name in needed_files(design, run))
    return _sample(rows, truth > 0, design, rng)


def _cdt(design: Experiment, run: Run, rng: Generator) -> Stream:
    """The generator and the settings that made the authors' polynomial files. It draws from both global generators."""
    import networkx as nx
    from cdt.data import AcyclicGraphGenerator

    np.random.seed(seed := int(rng.integers(2**32)))
    random.seed(seed)
    sizes = {"npoints": sum(design.episodes) * design.rows, "nodes": run.d, "expected_degree": design.edges_per_node}
    table, graph = AcyclicGraphGenerator("polynomial", "uniform", 0.3, dag_type="erdos", **sizes).generate()
    columns = rng.permutation(table.columns).tolist()
    return _sample(table[columns].to_numpy(float), nx.to_numpy_array(graph, columns) > 0, design, rng)


def _files(design: Experiment, run: Run, rng: Generator) -> Stream:
    from continent_bench.own_data import read

    episodes, graph = read(design)
    return _as_recorded(episodes, graph, rng) if episodes[1:] else _sample(episodes[0], graph, design, rng)


def _reged(design: Experiment, run: Run, rng: Generator) -> Stream:
    """Of ten disjoint parts, pool as many as there are to be episodes, and cut them again under selection."""
    rows, edges = (np.loadtxt(verified(name)) for name in needed_files(design, run))
    if rows.shape != (design.reged_rows, 999):
        raise DataError(f"expected {design.reged_rows} rows of 999 genes in REGED, got the shape {rows.shape}")
    genes = GENES[run.d]
    graph = from_edges([(genes.index(i), genes.index(j)) for i, j in edges if i in genes and j in genes], run.d)
    parts = np.array(np.split(rows[:, np.array(genes) - 1], 10))
    return one_context(np.vstack(list(rng.choice(parts, sum(design.episodes), replace=False))), graph, design, rng)


def _sachs(design: Experiment, run: Run, rng: Generator) -> Stream:
    """The nine conditions on a log scale, in random order."""
    truth = pd.read_csv(verified("sachs/sachs.csv"))
    files = [name for name in needed_files(design, run) if name != "sachs/sachs.csv"]
    episodes = [np.log(pd.read_csv(verified(name))[truth.columns].to_numpy(float)) for name in files]
    return _as_recorded(episodes, truth.to_numpy() > 0, rng)


def _chamber(design: Experiment, run: Run, rng: Generator) -> Stream:
    """The 20 variables that vary in the light tunnel's reference: cut into episodes, or with their interventions."""
    truth = pd.read_csv(verified(CHAMBER_TRUTH), index_col=0)
    with zipfile.ZipFile(verified(CHAMBER_ZIP)) as archive:
        files = {name.split("uniform_")[1][:-4]: name for name in sorted(archive.namelist()) if name.endswith(".csv")}
        reference = pd.read_csv(archive.open(files["reference"]))
        columns = [name for name in truth.columns if reference[name].nunique() > 1]
        rows, graph = reference[columns].to_numpy(float), truth.loc[columns, columns].to_numpy() > 0
        if design.change == "none":
            return _sample(rows, graph, design, rng)
        shifted = [file for name, file in files.items() if name.rpartition("_")[0] in columns]
        episodes = [rows, *(pd.read_csv(archive.open(file))[columns].to_numpy(float) for file in shifted)]
    return _as_recorded([rng.permutation(rows)[: design.rows] for rows in episodes], graph, rng)


def _as_recorded(episodes: list[Rows], graph: Graph, rng: Generator) -> Stream:
    return Stream([episodes[k] for k in rng.permutation(len(episodes))], Truth([graph], None, graph))
