"""The default beside the last release, on the streams that the release's published results hold: [EXPERIMENT...]"""

import io
import subprocess
import sys
from pathlib import Path

from common import RELEASE, edge_f1, show

import numpy as np
import pandas as pd

from continent import Continent
from continent_bench.answers import from_edges
from continent_bench.methods._stream import firm_edges
from continent_bench.running.config import load_config
from continent_bench.scoring.case import Case
from continent_bench.scoring.measures import changes_f1, direction_credit
from continent_bench.scoring.measures._edges import count_firm
from continent_bench.scoring.metrics import same_partition, scores
from continent_bench.sources.known import runs
from continent_bench.streams.make import stream

EXPERIMENTS = load_config("extended").experiment
COLUMNS = {"f1": "F1", "changes_f1": "Changes", "exact_partition": "Exact contexts"}
LEFT_OUT = {"reged999"}  # benchmarks/scale.py has it


def published():
    file = subprocess.check_output(["git", "-C", Path(__file__).parent, "show", f"{RELEASE}:results/snapshot/runs.csv"])
    table = pd.read_csv(io.BytesIO(file), low_memory=False)
    table = table.query("method == 'continent_plus' and aggregate == 'union' and status == 'ok'")
    is_swept = table.study.map(lambda name: name not in EXPERIMENTS or bool(EXPERIMENTS[name].sweep))
    return table[~is_swept].assign(right=lambda own: own.firm_edges * own.firm_right)


def measures(made):
    model, truth = Continent(categorical=made.categorical).fit(made.episodes), made.truth
    graph = from_edges(list(model.graph_.edges), len(model.variables_))
    true_changes = None if truth.changes is None else np.array(truth.changes)
    case = Case(truth.overall, graph, firm_edges(model), model.changes_.to_numpy(), true_changes, truth.tiers)
    found = {"changes_f1": changes_f1.score(case), "weight": truth.weight}
    if truth.overall is not None:
        found |= {"f1": edge_f1(made, model.graph_.edges), "direction_credit": direction_credit.score(case)}
    elif truth.graphs:
        own = [from_edges(list(context.graph.edges), len(graph)) for context in model.contexts_]
        found["f1"] = np.mean([scores(truth.graphs[a], own[b])["f1"] for a, b in zip(truth.labels, model.labels_)])
    if truth.labels is not None:
        found["exact_partition"] = float(same_partition(list(model.labels_), truth.labels))
    return found | dict(zip(["right", "firm_edges"], count_firm(case) or (0, 0)))


def row(name, then):
    design = EXPERIMENTS[name]
    known = set(zip(then.seed, then.mechanism, then.noise, then.d))
    every = [run for seed in then.seed.unique().tolist() for run in runs(design, seed)]
    chosen = [run for run in every if len(every) == len(then) or (run.seed, run.mechanism, run.noise, run.d) in known]
    now = pd.DataFrame([measures(stream(design, run)) for run in chosen]).reindex(columns=then.columns).astype(float)
    if name == "tuebingen":  # by weight, with half a point where there is no edge
        now["f1"], then = now.direction_credit, then.assign(f1=then.direction_credit)

    def both(column):
        means = [np.average(own[column], weights=own.weight) for own in (now, then)]
        return "" if np.isnan(means[0]) else f"{means[0]:.3f} ({means[1]:.3f})"

    firm = [f"{own.right.sum():.0f} of {(own.firm_edges * own.right.notna()).sum():.0f}" for own in (now, then)]
    is_judged = design.change != "networks"  # those have no one true graph
    cells = {title: both(column) for column, title in COLUMNS.items()}
    cells["Firm and right"] = "{} ({})".format(*firm) if is_judged else ""
    return {"Data": design.title, "Runs": len(now)} | cells


by_experiment = dict(iter(published().groupby("study", sort=False)))
names = sys.argv[1:] or [name for name in by_experiment if name not in LEFT_OUT]
show("Now, with the release in brackets", [row(name, by_experiment[name]) for name in names])
