"""CPU seconds beside the last release, and beside TOPIC, CAM and FLOP. The versions take turns: [CASE or FILE...]"""

import re
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace

from common import FIRST_SEED, edge_f1, measured, release, show, simulated, timed, workflow_streams

import numpy as np
import pandas as pd

from continent_bench.methods import cam, flop
from continent_bench.running import environments, external, status
from continent_bench.running.isolation import isolated
from continent_bench.settings.paths import ROOT

PATIENCE = 30  # seconds for a rival's run: several times what our whole answer takes
MEMORY_MB = 8000
RULES = ROOT / "workflow/methods"
SCRATCH = tempfile.TemporaryDirectory()


def side_by_side(streams):
    pairs = [[measured(made.episodes, own, wanted="answer_") for own in (None, release())] for made in streams]
    graphs, answers = (np.mean([[run[key] for run in pair] for pair in pairs], axis=0) for key in ("graph", "cpu"))
    row = {"The graph": graphs[0], "The release's graph": graphs[1]}
    row |= {"The whole answer": answers[0], "The release's answer": answers[1]}
    row["Times as fast"] = answers[1] / answers[0]
    if streams[0].truth and streams[0].truth.overall is not None:
        row["F1"] = np.mean([edge_f1(made, now["edges"]) for made, (now, _) in zip(streams, pairs)])
    return row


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


def by_module(method, episodes):
    graph, seconds = timed(method.run, episodes, FIRST_SEED)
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


def biased(d, count):
    streams = list(simulated(count, d, selection="hard"))
    rivals = {"TOPIC": partial(by_topic, topic_python())}
    rivals |= {"CAM": partial(by_module, cam), "FLOP": partial(by_module, flop)}
    return {"Data": f"d = {d}"} | side_by_side(streams) | {name: rival(own, streams) for name, own in rivals.items()}


def own_table(file):
    """Its first 10,000 rows."""
    table = pd.read_csv(file, sep=None, engine="python", nrows=10_000)
    return {"Data": Path(file).stem} | side_by_side([SimpleNamespace(episodes=[table], truth=None)])


CASES = {
    "5": lambda: biased(5, 4),
    "15": lambda: biased(15, 4),
    "100": lambda: biased(100, 2),
    "bikes": lambda: {"Data": "Bikes"} | side_by_side(workflow_streams("bikes", [0])),
}
show("Speed", [CASES[name]() if name in CASES else own_table(name) for name in sys.argv[1:] or CASES])
