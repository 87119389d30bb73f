"""Long streams, many variables, many rows, and a second process. Each case runs in a process of its own."""

import resource
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

from common import f1, show, simulated, timed

import numpy as np
import psutil

from continent import Continent
from continent_bench.scoring.metrics import same_partition
from continent_bench.sources.simulation import random_system


def peak_mb():
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def long_stream(share):
    """Three contexts at d=10. An episode is a random window on its context's selection variable."""
    rng, model, truth, seconds, memory = np.random.default_rng(0), Continent(), [], [], []
    systems = [random_system(10, "osc", "gaussian", rng) for _ in range(3)]
    for _ in range(1000):
        truth.append(k := int(rng.integers(3)))
        rows = systems[k].sample(round(500 / share), rng)
        start = rng.integers(len(rows) - 499)
        seconds.append(timed(model.partial_fit, rows[np.argsort(rows[:, k])[start : start + 500]])[1])
        memory.append(psutil.Process().memory_info().rss / 2**20)
    return {
        "An episode's share of the range": share,
        "Time, last 250 over episodes 251 to 500": sum(seconds[750:]) / sum(seconds[250:500]),
        "Memory, the same": np.mean(memory[750:]) / np.mean(memory[250:500]),
        "Seconds per episode": np.mean(seconds[750:]),
        "Partition right": same_partition(list(model.labels_), truth),
    }


def many_variables(mechanism):
    [made] = simulated(1, 100, [mechanism], selection="hard")
    graph, seconds = timed(lambda: Continent().fit(made.episodes).graph_)
    return {"d = 100": mechanism, "F1": f1(made, graph), "Seconds": seconds, "Peak MB": peak_mb()}


def many_rows(n):
    rng = np.random.default_rng(0)
    rows = random_system(15, "osc", "gaussian", rng).sample(n, rng)
    return {
        "Rows at d = 15": f"{n:,}",
        "Seconds": timed(lambda: Continent().fit([rows]).graph_)[1],
        "Peak MB": peak_mb(),
    }


def second_process(_):
    code = (
        "import numba.core.event as event, continent\n"
        "with event.install_recorder('numba:compile') as recorder:\n"
        "    import continent_bench.methods.continent_plus\n"
        "print(len(recorder.buffer))"
    )
    return {"Compilations in a second process": int(subprocess.check_output([sys.executable, "-c", code]))}


def alone(case, argument):
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(case, argument).result()


CASES = {long_stream: [1.0, 0.1], many_variables: ["poly", "osc"], many_rows: [10**5, 10**6], second_process: [0]}
if __name__ == "__main__":
    for case, arguments in CASES.items():
        if case.__name__ in sys.argv[1:] or not sys.argv[1:]:
            show(case.__name__, [alone(case, argument) for argument in arguments])
