"""How often firm directions are right. It renews the record that the model's report quotes."""

import json

from common import show, simulated, workflow_streams

import numpy as np

from continent import Continent
from continent.report.record import FILE
from continent_bench.answers import from_edges
from continent_bench.methods._stream import firm_edges
from continent_bench.scoring.measures._edges import count_across_tiers

SMALL = {"episodes": [4], "rows": 500}


def real(**seeds):
    return [made for name, count in seeds.items() for made in workflow_streams(name, range(count))]


TABLES = dict.fromkeys(("airfoil", "auto_mpg", "diabetes", "students", "wine", "watches", "bikes"), 1)
REAL = {
    "pairs of variables": lambda: real(tuebingen=51),
    "everyday tables": lambda: real(**TABLES),
    "an optics experiment": lambda: real(chamber=1, chamber_interventions=1, chamber_all=1),
    "genes and proteins": lambda: real(reged5=3, reged15=3, sachs=1),
}
SIMULATED = {
    "nonlinear simulations": lambda: simulated(12, 10, ["mild", "osc", "poly"], **SMALL),
    "linear simulations": lambda: simulated(8, 10, ["linear"], **SMALL),
}


def counts(made):
    """All edges and the firm ones; and of each, those that can be judged and those that are right."""
    model, truth = Continent(categorical=made.categorical).fit(made.episodes), made.truth
    found = []
    for graph in (from_edges(list(model.graph_.edges), len(model.variables_)), firm_edges(model)):
        if truth.overall is None:
            right, judged = count_across_tiers(graph, truth.tiers)
        else:
            right, judged = (graph & truth.overall).sum(), graph.sum()
        found += [graph.sum(), judged, right]
    return found


def record(name, streams):
    keys = ("edges", "judged", "right", "firm", "firm_judged", "firm_right")
    totals = np.sum([counts(made) for made in streams()], axis=0).tolist()
    return {"data": name, "is_real": name in REAL} | dict(zip(keys, totals))


records = [record(*own) for own in (REAL | SIMULATED).items()]
FILE.write_text(json.dumps(records, indent=1) + "\n")
rows = [
    {
        "Data": own["data"].capitalize(),
        "Edges": own["edges"],
        "Right": f"{own['right']} of {own['judged']}",
        "Firm edges": own["firm"],
        "Firm and right": f"{own['firm_right']} of {own['firm_judged']}",
    }
    for own in records
]
show("Directions", rows)
