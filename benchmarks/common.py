"""What the benchmarks share. Import it first: it limits BLAS to one thread, so that CPU time is comparable."""

import os

os.environ |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")

import json
import subprocess
import sys
import tempfile
import time
import warnings
from functools import cache
from pathlib import Path

import pandas as pd

from continent import Continent, InputWarning
from continent_bench.answers import from_edges
from continent_bench.figures.table import Table
from continent_bench.methods._stream import load_kernels
from continent_bench.running.config import load_config
from continent_bench.scoring.metrics import edge_scores
from continent_bench.settings.schema import Experiment
from continent_bench.sources.known import runs
from continent_bench.sources.source import Run
from continent_bench.streams.make import stream

FIRST_SEED = 1000  # the workflow's runs count from 0
RELEASE = "5dcf6f4"
warnings.simplefilter("ignore", InputWarning)
load_kernels(Continent())


def design(**settings):
    usual = {"sizes": [5], "mechanisms": ["poly", "osc"], "noises": ["gaussian", "uniform"], "rows": 1000}
    return Experiment(**usual | {"edges_per_node": 2.0, "reged_rows": 500} | settings)


def simulated(count, d, mechanisms=("poly", "osc"), noises=("gaussian", "uniform"), **settings):
    for k in range(count):
        mechanism, noise = mechanisms[k % len(mechanisms)], noises[k // len(mechanisms) % len(noises)]
        yield stream(design(**settings), Run("benchmark", "simulated", mechanism, noise, d, FIRST_SEED + k))


def authors(mechanism, d, count=13):
    chosen = design(source="authors", mechanisms=[mechanism], sizes=[d], selection="hard")
    return (stream(chosen, run) for seed in range(count) for run in runs(chosen, seed))


def chamber(count):
    chosen = design(source="chamber", sizes=[20], selection="hard")
    return (stream(chosen, runs(chosen, FIRST_SEED + seed)[0]) for seed in range(count))


def f1(made, graph):
    return edge_f1(made, list(graph.edges))


def edge_f1(made, edges):
    truth = made.truth.overall
    return edge_scores(truth, from_edges([tuple(edge) for edge in edges], len(truth)))["f1"]


def measured(episodes, library=None, jobs=1, wanted="graph_"):
    """The seconds, memory and edges of a fit, up to one attribute. `library` is the folder of another version."""
    environment = os.environ | ({"PYTHONPATH": str(library)} if library else {})
    with tempfile.NamedTemporaryFile(suffix=".pickle") as file:
        pd.to_pickle(episodes, file.name)
        command = [sys.executable, Path(__file__).with_name("worker.py"), file.name, str(jobs), wanted]
        return json.loads(subprocess.check_output(command, env=environment))


@cache
def release():
    """The library of the last release, from the repository's history. Its compiled kernels are kept beside it."""
    folder = Path(tempfile.gettempdir(), f"continent-{RELEASE}")
    if not folder.exists():
        archive = subprocess.check_output(["git", "-C", Path(__file__).parents[1], "archive", RELEASE, "src/continent"])
        folder.mkdir()
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder / "src"


def workflow_streams(name, seeds, *overrides):
    """Those of an experiment of the workflow."""
    chosen = load_config("extended", overrides).experiment[name]
    return [stream(chosen, run) for seed in seeds for run in runs(chosen, seed)]


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def show(title, rows):
    cells = pd.DataFrame(rows).map(lambda value: f"{value:.3g}" if isinstance(value, float) else value, "ignore")
    print(f"{title}\n\n{Table('', cells.fillna(''), '').markdown()}", flush=True)
