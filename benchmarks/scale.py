"""How time and memory grow with variables, rows and episodes, and what a second core buys: [CASE...]"""

import sys
import tempfile
from pathlib import Path

from common import edge_f1, measured, show, simulated, timed, workflow_streams

import numpy as np

from continent import Continent
from continent_bench.sources.simulation import random_system

CHECKED_AT = (100, 200, 300, 400, 500, 600)  # episodes


def two_cores():
    """They are timed by the clock, so this needs an idle machine."""
    [made] = simulated(1, 100, ["osc"], selection="hard")
    one, two = (measured(made.episodes, jobs=jobs) for jobs in (1, 2))
    yield {"d": 100, "Speed on two cores": one["wall"] / two["wall"], "Same graph": one["edges"] == two["edges"]}


def all_genes():
    [made] = workflow_streams("reged999", [0])
    run = measured(made.episodes)
    yield {"Genes": 999, "F1": edge_f1(made, run["edges"]), "Seconds": run["cpu"], "Peak MB": run["megabytes"]}


def growth():
    """With every row kept, as the default's bound on them would hide the growth."""
    base = None
    for episodes, rows in ((10, 1000), (10, 10_000), (100, 1000)):
        streams = list(simulated(2, 10, selection="hard", episodes=[episodes], rows=rows))
        seconds = timed(lambda own: [Continent(max_rows=None).fit(made.episodes).graph_ for made in own], streams)[1]
        base = base or seconds
        yield {"Episodes": episodes, "Rows in each": rows, "Seconds": seconds / 2, "Over the first": seconds / base}


def all_differ():
    """The whole answer, where half of 8 variables have another offset in each episode of 200 rows."""
    rng = np.random.default_rng(0)
    for episodes in (30, 300):
        rows = rng.normal(size=(episodes, 200, 8))
        for j in range(1, 8):
            rows[..., j] += 2 * np.tanh(rows[..., j - 1]) + j % 2 * rng.normal(0, 2, (episodes, 1))
        yield {"Episodes": episodes, "Seconds": measured(list(rows), wanted="answer_")["cpu"]}


def long_stream():
    """Two contexts at d = 10 take turns, with 300 rows an episode. An update is one more episode, and the labels."""
    rng, model = np.random.default_rng(0), Continent()
    systems = [random_system(10, "osc", "gaussian", rng) for _ in range(2)]
    largest, slowest = 0, 0.0
    with tempfile.TemporaryDirectory() as folder:
        for count in range(1, CHECKED_AT[-1] + 1):
            rows = systems[count % 2].sample(300, rng)
            if count % 10:
                model.partial_fit(rows)
                continue
            labels, seconds = timed(lambda rows: model.partial_fit(rows).labels_, rows)
            model.save(folder)
            largest, slowest = max(largest, Path(folder, "model.npz").stat().st_size), max(slowest, seconds)
            if count in CHECKED_AT:
                row = {"Episodes": count, "Contexts": len(set(labels))}
                yield row | {"Largest file, MB": largest / 1e6, "Slowest update, seconds": slowest}
                largest, slowest = 0, 0.0


for case in (two_cores, all_genes, growth, all_differ, long_stream):
    if case.__name__ in sys.argv[1:] or not sys.argv[1:]:
        show(case.__name__, list(case()))
