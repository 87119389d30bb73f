"""What each part buys: the defaults with and without it, on the workflow's streams that call for it: [SEEDS [PART...]]

A seed gives one stream for each of an experiment's mechanisms.
"""

import sys
import time
import warnings
from contextlib import nullcontext
from dataclasses import replace
from functools import cache

from common import FIRST_SEED, f1, show

import numpy as np
from switches import without

from continent import Continent, InputWarning
from continent_bench.answers import from_edges
from continent_bench.scoring.metrics import scores
from continent_bench.settings.compose import compose_config
from continent_bench.sources.known import runs
from continent_bench.streams.make import stream

EXPERIMENTS = compose_config("paper", ["sizes=[10]", "noises=[gaussian]", "rows=250"], None).experiment
EXPERIMENTS["linear_uniform"] = replace(
    EXPERIMENTS["iid"], title="Lines with uniform noise", mechanisms=["linear"], noises=["uniform"]
)

# By part: the experiment that calls for it.
TRIALS = {
    "The noise's shape": "linear_uniform",
    "The noise's scale": "counted",
    "Links": "skewed",
    "Floors and caps": "capped",
    "Products": "products",
    "Autocorrelation": "autocorrelated",
    "Wild values": "outliers",
    "Departures": "sparse_changes",
    "New curves in a departure": "new_function",
    "Selection": "window_one",
    "Other networks": "mechanism_change",
    "Hints": "products",
    "Starts and kicks": "new_function",
}


def streams(experiment, seeds):
    design = EXPERIMENTS[experiment]
    return [stream(design, run) for seed in range(FIRST_SEED, FIRST_SEED + seeds) for run in runs(design, seed)]


def f1_by_episode(truth, model):
    """Where the episodes come from several networks, each is scored by the graph of its context."""
    found = [from_edges(list(context.graph.edges), len(model.variables_)) for context in model.contexts_]
    return np.mean([scores(truth.graphs[true], found[own])["f1"] for true, own in zip(truth.labels, model.labels_)])


def wrong_cells(truth, model):
    """Changes that are missed or made up. Roots do not count, as selection on one rightly shows as a change."""
    reported = model.changes_.to_numpy() != 0
    true = np.zeros_like(reported) if truth.changes is None else np.array(truth.changes) != 0
    return (reported != true)[:, truth.overall.any(axis=0)].sum()


def measures(made):
    model = Continent(categorical=made.categorical).fit(made.episodes)
    if made.truth.overall is None:
        return f1_by_episode(made.truth, model), np.nan
    return f1(made, model.graph_), wrong_cells(made.truth, model)


@cache
def means(experiment, seeds, part=None):
    with without(part) if part else nullcontext():
        return np.mean([measures(made) for made in streams(experiment, seeds)], axis=0)


def row(part, seeds):
    experiment = TRIALS[part]
    whole, lacking = means(experiment, seeds), means(experiment, seeds, part)
    cells = {"Wrong cells with it": whole[1], "Wrong cells without": lacking[1]}
    return {
        "Part": part,
        "Streams": EXPERIMENTS[experiment].title,
        "F1 with it": whole[0],
        "F1 without": lacking[0],
    } | {name: "" if np.isnan(count) else count for name, count in cells.items()}


if __name__ == "__main__":
    warnings.simplefilter("ignore", InputWarning)
    seeds = int(sys.argv[1]) if sys.argv[1:] else 2
    show("The graph's F1, and the wrong cells of the change map", [row(part, seeds) for part in sys.argv[2:] or TRIALS])
    print(f"\n{time.process_time():.0f} CPU seconds")
