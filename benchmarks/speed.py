"""CPU seconds beside the last release, FLOP and one Gram product. The versions take turns: [CASE...]"""

import sys

from common import FIRST_SEED, edge_f1, measured, release, show, simulated, timed, workflow_streams

import numpy as np

from continent_bench.methods import flop

FLOP_UP_TO = 15  # variables; at 100, its restarts take minutes on these nonlinear rows
CURVES = 15  # of each variable at 10,000 rows: the Gram product of so many is the least that a fit could take


def side_by_side(streams, wanted="graph_"):
    pairs = [[measured(made.episodes, own, wanted=wanted) for own in (None, release())] for made in streams]
    now, then = np.mean([[run["cpu"] for run in pair] for pair in pairs], axis=0)
    row = {"Seconds": now, "The release's": then, "Times as fast": then / now}
    if streams[0].truth.overall is not None:
        scores = [[edge_f1(made, run["edges"]) for run in pair] for made, pair in zip(streams, pairs)]
        row |= dict(zip(["F1", "The release's F1"], np.mean(scores, axis=0)))
    return row | {"Peak MB": max(pair[0]["megabytes"] for pair in pairs)}


def biased(d, count, **settings):
    streams = list(simulated(count, d, selection="hard", **settings))
    columns = np.ones((CURVES * d, 10_000), dtype=np.float32)
    yardsticks = {"One Gram product": timed(lambda: columns @ columns.T)[1]}
    if d <= FLOP_UP_TO:
        yardsticks["FLOP"] = np.mean([timed(flop.run, made.episodes, FIRST_SEED)[1] for made in streams])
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
