"""Fit the weights of the edges' probabilities, and score each family of data under weights that were fitted without it.

It renews search/weights.py, and the record that the model's report quotes. The set-aside data play no part.
"""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

from common import edge_f1, show, simulated, workflow_streams

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from continent import Continent
from continent.core.knowledge import Constraints
from continent.default.network import Network
from continent.report import record
from continent.search import weights
from continent.search.probability import of_absence, of_direction, of_presence, strengths

SEVEN = ["categories", "gaussian", "netsim", "syntren", "dream4", "danube", "servers"]
TABLES = ["airfoil", "auto_mpg", "diabetes", "students", "wine", "watches", "bikes"]
KINDS = ["iid", "selection_bias", "interventions", "delays", "skewed", "counted", "products", "categorical", "gaps"]
FAMILIES = {  # by experiment: the most seeds
    "categories": {"categories": 14, "categories_bias": 4, "categories_interventions": 4, "insurance": 1},
    "gaussian": {"gaussian": 14, "gaussian_bias": 3, "gaussian_interventions": 3},
    **{name: {name: 1 if name == "danube" else 14} for name in SEVEN[2:]},
    "pairs": {"tuebingen": 51},
    "tables with tiers": dict.fromkeys(TABLES, 1),
    "sachs": {"sachs": 1},
    "tunnel": {"chamber": 1, "chamber_interventions": 1, "chamber_all": 1},
    "reged": {"reged5": 5, "reged15": 20},
    "simulations": dict.fromkeys([*KINDS, "hidden_cause", "autocorrelated"], 1),
}
MEASURED = {"danube", "servers", "pairs", "tables with tiers", "sachs", "tunnel"}
ABSENT_PAIRS = 400  # of each stream, at most


def streams(family):
    for name, seeds in FAMILIES[family].items():
        yield from ((name, made) for made in workflow_streams(name, range(seeds)))
    if family == "simulations":  # chance alone makes edges where rows and true edges are few
        for rows, d in ((30, 10), (100, 20), (300, 40), (1000, 40)):
            sparse = simulated(8, d, ["linear", "mild"], episodes=[1], rows=rows, edges_per_node=0.25)
            yield from (("sparse", made) for made in sparse)


def judged(truth, cause, effect):
    """Is the pair linked, and is this its direction? Tiers say only the second, and only across them."""
    if truth.overall is not None:
        return float(truth.overall[cause, effect] | truth.overall[effect, cause]), float(truth.overall[cause, effect])
    tier = {j: k for k, own in enumerate(truth.tiers) for j in own}
    is_across = cause in tier and effect in tier and tier[cause] != tier[effect]
    return np.nan, float(tier[cause] < tier[effect]) if is_across else np.nan


@cache
def searched(family):
    """The search knows nothing of the weights, so it need run only once."""
    named = list(streams(family))
    models = (Continent(categorical=made.categorical).fit(made.episodes) for _, made in named)
    return [(*own, model.stream_.findings.usual_network) for own, model in zip(named, models)]


def examples(made, network):
    """For each of the three regressions: features, and the truth about them."""
    score, columns = network.score, network.columns
    for (i, j), strength in strengths(score, network.searched).items():
        yield "PRESENCE", of_presence(strength, network.tidiness), judged(made.truth, columns[i], columns[j])[0]
    for edge, lead in network.leads.items():
        is_there, is_right = judged(made.truth, *edge)
        if is_there != 0 and np.isfinite(lead.bits):
            yield "DIRECTION", of_direction(lead.bits, lead.is_shaky, network.tidiness), is_right
    d, features = score.table.d, of_absence(score.table)
    for i, j in np.random.default_rng(0).permutation(np.column_stack(np.triu_indices(d, 1)))[:ABSENT_PAIRS]:
        if network.presence.keys().isdisjoint([(columns[i], columns[j]), (columns[j], columns[i])]):
            own = {name: np.broadcast_to(value, (d, d))[i, j] for name, value in features.items()}
            yield "ABSENCE", own, judged(made.truth, columns[i], columns[j])[0]


def fitted(table):
    """A family counts by the root of its size: a large one knows more, but is still one kind of data."""
    table = table.dropna(subset="truth")
    features = pd.DataFrame(list(table.features))
    weight = table.groupby("family").truth.transform("size") ** -0.5
    fit = LogisticRegression(fit_intercept=False, max_iter=1000).fit(features, table.truth, weight / weight.mean())
    return dict(zip(features, fit.coef_[0].round(2).tolist()))


def all_weights(table):
    return {name: fitted(own) for name, own in table.groupby("regression", sort=False)}


def scored(family, own_weights):
    """With the edges kept and weighed under these weights. By stream, its F1; and by edge, how it was judged."""
    scores, edges = [], []
    with patch.multiple(weights, **own_weights):
        for name, made, first in searched(family):
            network = Network(first.arranged, Constraints(), None, replace(first.found, presence=None, directions=None))
            if made.truth.overall is not None:
                scores.append((name, edge_f1(made, network.edges)))
            for edge, found in network.directions.items():
                edges.append((family, name, found.probability, found.is_firm, judged(made.truth, *edge)[1]))
    return scores, edges


def kind(family):
    return "simulated" if family == "simulations" else "measured" if family in MEASURED else "sampled"


def counts(edges):
    firm = edges[edges.firm]
    numbers = len(edges), edges.right.count(), edges.right.sum(), len(firm), firm.right.count(), firm.right.sum()
    return dict(zip(("edges", "judged", "right", "firm", "firm_judged", "firm_right"), map(int, numbers)))


def main():
    lines = [(family, *own) for family in FAMILIES for _, *run in searched(family) for own in examples(*run)]
    table = pd.DataFrame(lines, columns=["family", "regression", "features", "truth"])
    definitions = [f"{name} = {json.dumps(own)}\n" for name, own in all_weights(table).items()]
    Path(weights.__file__).write_text(f'"""{weights.__doc__}"""\n\n' + "".join(definitions))

    results = [scored(family, all_weights(table[table.family != family])) for family in FAMILIES]
    scores = pd.DataFrame([own for lines, _ in results for own in lines], columns=["Experiment", "F1"])
    columns = ["family", "experiment", "probability", "firm", "right"]
    edges = pd.DataFrame([own for _, lines in results for own in lines], columns=columns)
    records = [{"data": name, "kind": kind(name)} | counts(own) for name, own in edges.groupby("family", sort=False)]
    record.FILE.write_text(json.dumps(records, indent=1) + "\n")

    means, seven = scores.groupby("Experiment", sort=False).F1.mean(), edges[edges.experiment.isin(SEVEN)]
    show(f"F1. The mean of the seven families is {means[SEVEN].mean():.3f}", means.reset_index())
    show("Edges", [*records, {"data": "the seven families, as they come"} | counts(seven)])
    show("The seven families, as they come", [{"data": name} | counts(own) for name, own in seven.groupby("family")])
    fifths = seven.groupby(pd.qcut(seven.probability, 5), observed=True)[["probability", "right"]].mean()
    show("Their edges, in fifths by probability", fifths.reset_index(drop=True))


if __name__ == "__main__":
    main()
