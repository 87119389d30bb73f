"""How often directions are right, and firm ones: on real pairs, real tables with tiers, and simulations."""

from common import design, show, simulated

import numpy as np
import pandas as pd

from continent import Continent
from continent_bench.sources.known import runs
from continent_bench.streams.make import stream

PAIRS = 51
TABLES = {
    "airfoil-self-noise": 1,
    "auto-mpg": 1,
    "pima-diabetes": 1,
    "student-performance": 1,
    "wine-quality": 2,
    "apple-watch-fitbit": 1,
}  # with their episodes
SMALL = {"episodes": [4], "rows": 500}


def real(seed=0, **settings):
    chosen = design(**settings)
    return stream(chosen, runs(chosen, seed)[0])


def judged(made):
    """For each edge whose rightness is known: that, whether it is firm, and the stream's weight."""
    truth = made.truth
    tier = {j: k for k, own in enumerate(truth.tiers or []) for j in own}
    for edge in Continent(categorical=made.categorical).fit(made.episodes).answer_.edges:
        i, j = edge.cause, edge.effect
        if truth.overall is not None:
            yield bool(truth.overall[i, j]), edge.direction == "firm", truth.weight
        elif i in tier and j in tier and tier[i] != tier[j]:
            yield tier[i] < tier[j], edge.direction == "firm", truth.weight


def row(name, streams):
    streams = list(streams)
    edges = pd.DataFrame([edge for made in streams for edge in judged(made)], columns=["right", "firm", "weight"])
    firm = edges[edges.firm]
    true = sum(made.truth.weight * made.truth.overall.sum() for made in streams if made.truth.overall is not None)
    return {
        "Data": name,
        "Edges": len(edges),
        "Right": np.average(edges.right, weights=edges.weight),
        "Firm edges": len(firm),
        "Firm and right": np.average(firm.right, weights=firm.weight) if len(firm) else None,
        "True edges that are firm": firm.weight[firm.right].sum() / true if true else None,
    }


CASES = {
    "Tübingen pairs, by weight": (real(seed, source="tuebingen", sizes=[2], episodes=[1]) for seed in range(PAIRS)),
    "Tables with tiers": (real(source="tables", dataset=name, episodes=[count]) for name, count in TABLES.items()),
    "Nonlinear simulations": simulated(12, 10, ["mild", "osc", "poly"], **SMALL),
    "Linear, uniform noise": simulated(4, 10, ["linear"], ["uniform"], **SMALL),
    "Linear, Gaussian noise": simulated(6, 10, ["linear"], ["gaussian"], **SMALL),
}
show("Directions", [row(name, streams) for name, streams in CASES.items()])
