"""CPU seconds beside the last release, TOPIC, FLOP and one Gram product. The versions take turns: [CASE...]"""

import re
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

from common import FIRST_SEED, edge_f1, measured, release, show, simulated, timed, workflow_streams

import numpy as np

from continent_bench.methods import flop
from continent_bench.running import environments, external, status
from continent_bench.running.isolation import isolated
from continent_bench.settings.paths import ROOT

PATIENCE = 120  # seconds for a rival's run, which is over twice our slowest
MEMORY_MB = 8000
RULES = ROOT / "workflow/methods"
SCRATCH = tempfile.TemporaryDirectory()
CURVES = 15  # of each variable at 10,000 rows: the Gram product of so many is the least that a fit could take


def side_by_side(streams, wanted="graph_"):
    pairs = [[measured(made.episodes, own, wanted=wanted) for own in (None, release())] for made in streams]
    now, then = np.mean([[run["cpu"] for run in pair] for pair in pairs], axis=0)
    row = {"Seconds": now, "The release's": then, "Times as fast": then / now}
    if streams[0].truth.overall is not None:
        scores = [[edge_f1(made, run["edges"]) for run in pair] for made, pair in zip(streams, pairs)]
        row |= dict(zip(["F1", "The release's F1"], np.mean(scores, axis=0)))
    return row | {"Peak MB": max(pair[0]["megabytes"] for pair in pairs)}


@cache
def topic_python():
    return environments.build(RULES / "causalchange.txt", Path(SCRATCH.name, "environment"))


def by_topic(python, episodes):
    """Its own time, without that of starting Python and reading the rows."""
    rows, graph, settings = (Path(SCRATCH.name, name) for name in ("rows.csv", "graph.csv", "settings.json"))
    names = external.write_episodes(episodes, rows)
    settings.write_text("{}")
    said = subprocess.check_output([python, RULES / "topic.py", rows, graph, settings], text=True)
    seconds = float(re.search(r"(\S+) seconds in the fit", said)[1])
    return np.argwhere(external.read_graph(graph, names)).tolist(), seconds


def by_flop(episodes):
    graph, seconds = timed(flop.run, episodes, FIRST_SEED)
    return np.argwhere(graph).tolist(), seconds


def rival(method, streams):
    """Its mean seconds and F1, or how its first failed run ended."""
    runs = []
    for made in streams:
        outcome = isolated(partial(method, made.episodes), PATIENCE, MEMORY_MB)
        if outcome.status != status.OK:
            return f"over {PATIENCE}" if outcome.status == status.TIMEOUT else outcome.status
        edges, seconds = outcome.value
        runs.append((seconds, edge_f1(made, edges)))
    return "{:.3g} (F1 {:.2f})".format(*np.mean(runs, axis=0))


def biased(d, count, **settings):
    streams = list(simulated(count, d, selection="hard", **settings))
    columns = np.ones((CURVES * d, 10_000), dtype=np.float32)
    yardsticks = {
        "One Gram product": timed(lambda: columns @ columns.T)[1],
        "TOPIC": rival(partial(by_topic, topic_python()), streams),
        "FLOP": rival(by_flop, streams),
    }
    return {"Data": f"d = {d:,}"} | side_by_side(streams) | yardsticks


CASES = {
    "5": lambda: biased(5, 4),
    "10": lambda: biased(10, 4),
    "15": lambda: biased(15, 4),
    "100": lambda: biased(100, 2),
    "1000": lambda: biased(1000, 1, mechanisms=["osc"]),  # on poly, the release needs over 23 GB
    "tunnel": lambda: {"Data": "The tunnel's 59 runs"} | side_by_side(workflow_streams("chamber_all", [0])),
    "bikes": lambda: {"Data": "Bikes, the whole answer"} | side_by_side(workflow_streams("bikes", [0]), "answer_"),
}
show("Speed", [CASES[name]() for name in sys.argv[1:] or CASES])
