"""Many variables, episodes and rows, two cores, and a second process. Arguments name the cases to run."""

import subprocess
import sys
import tempfile
from pathlib import Path

from common import design, edge_f1, measured, show, simulated, timed

import numpy as np

from continent import Continent
from continent_bench.sources.known import runs
from continent_bench.sources.simulation import random_system
from continent_bench.streams.make import stream


def many_variables(d):
    """Two cores are timed by the clock, so this needs an idle machine."""
    [made] = simulated(1, d, ["osc"], selection="hard")
    one, two = (measured(made.episodes, jobs=jobs) for jobs in (1, 2))
    return {
        "d": d,
        "F1": edge_f1(made, one["edges"]),
        "Seconds": one["cpu"],
        "Peak MB": one["megabytes"],
        "Speed on two cores": one["wall"] / two["wall"],
        "Same graph on two": one["edges"] == two["edges"],
    }


def all_genes(rows):
    chosen = design(source="reged", sizes=[999], episodes=[1], reged_rows=rows)
    made = stream(chosen, runs(chosen, 0)[0])
    run = measured(made.episodes)
    return {"REGED rows": rows, "F1": edge_f1(made, run["edges"]), "Seconds": run["cpu"], "Peak MB": run["megabytes"]}


def different_episodes(count):
    """Each has 300 rows from a network of its own, at d = 10. Then one more comes, in another sitting."""
    rng = np.random.default_rng(0)
    *episodes, last = (random_system(10, "osc", "gaussian", rng).sample(300, rng) for _ in range(count + 1))
    model = Continent().fit(episodes)
    contexts, seconds = timed(lambda: model.contexts_)
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model.npz"))
        _, update = timed(lambda: Continent.load(folder).partial_fit(last).contexts_)
    return {"Episodes": count, "Contexts": len(contexts), "Seconds": seconds, "One more, over that": update / seconds}


def many_rows(n):
    rng = np.random.default_rng(0)
    run = measured([random_system(15, "osc", "gaussian", rng).sample(n, rng)])
    return {"Rows at d = 15": f"{n:,}", "Seconds": run["cpu"], "Peak MB": run["megabytes"]}


def second_process(_):
    code = (
        "import numba.core.event as event, continent\n"
        "with event.install_recorder('numba:compile') as recorder:\n"
        "    import continent_bench.methods.continent_plus\n"
        "print(len(recorder.buffer))"
    )
    return {"Compilations in a second process": int(subprocess.check_output([sys.executable, "-c", code]))}


CASES = {
    many_variables: [100, 1000],
    all_genes: [500],
    different_episodes: [30, 300],
    many_rows: [10**6],
    second_process: [0],
}
for case, arguments in CASES.items():
    if case.__name__ in sys.argv[1:] or not sys.argv[1:]:
        show(case.__name__, [case(argument) for argument in arguments])
