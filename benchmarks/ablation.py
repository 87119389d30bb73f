"""What each part buys: the defaults, and the defaults without one part."""

import re
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from unittest.mock import patch

from common import authors, chamber, f1, show, simulated, timed

import networkx as nx
import numpy as np
import pandas as pd
from contexts import CASES, apart, cell

from continent import Continent
from continent.contexts.comparison import OverlapGain
from continent.globe import Globe
from continent.search.greedy import greedy_search
from continent.search.order import improve_order
from continent.splines import Splines
from continent.splines.code import Code
from continent_bench.sources.downloads import catalogue, verified


def quick_order_only(order, select, score):
    return order if isinstance(score.__self__, Code) else improve_order(order, select, score)


def greedy(learner, score):
    return greedy_search(score.bits, score.columns, 0)


LEARNERS = {
    "Defaults": (Splines(), None),
    "GLOBE": (Globe(), None),
    "Greedy edge search": (Splines(), patch.object(Splines, "search", greedy)),
    "Order by the quick score only": (Splines(), patch("continent.splines.learner.improve_order", quick_order_only)),
    "Gaussian noise": (Splines(shaped=False), None),
    "Constant noise scale": (Splines(scaled=False), None),
    "At most 8 functions per parent": (Splines(size=8), None),
    "No least effect": (Splines(min_effect=0), None),
    "Stand-ins stay": (Splines(), patch("continent.splines.learner.swap_stand_ins", lambda node, kept, *_: kept)),
}
DATA = {
    "poly, d = 5": list(authors("poly", 5)),
    "poly, d = 10": list(authors("poly", 10, count=4)),
    "osc, d = 10": list(authors("osc", 10, count=2)),
    "Light tunnel": list(chamber(1)),
    "Linear, uniform noise": list(simulated(2, 10, ["linear"], ["uniform"])),
}


def learner_row(name, learner, change):
    def score(made):
        graph = nx.empty_graph(len(made.truth.overall), nx.DiGraph)
        graph.add_edges_from(learner(np.vstack(made.episodes)).edges)
        return f1(made, graph)

    with change or nullcontext():
        means, seconds = timed(lambda: {data: np.mean([score(made) for made in DATA[data]]) for data in DATA})
    return {"Learner": name} | means | {"Seconds": seconds}


def never(name):
    return patch(f"continent.contexts.comparison.{name}", lambda *_: False)


def windows(count):
    """Three contexts. Each episode is a random tenth of its context's range in one variable."""
    rng = np.random.default_rng(0)
    for made in simulated(count, 5, change="networks", episodes=[1, 1, 1], rows=30_000):
        labels, episodes = rng.integers(3, size=30).tolist(), []
        for k in labels:
            rows, start = rng.permutation(made.episodes[k])[:3000], rng.integers(2700)
            episodes.append(rows[np.argsort(rows[:, k])[start : start + 300]])
        yield replace(made, episodes=episodes, truth=replace(made.truth, labels=labels))


def thin_slices(count):
    """Three contexts, each cut into 12 slices on a variable of its own."""
    return simulated(count, 5, change="networks", selection="hard", episodes=[12, 12, 12], rows=200)


SACHS = [pd.read_csv(verified(name)) for name in catalogue() if re.match(r"sachs/\d", name)]
MERGES = {
    "Defaults": (Continent, None),
    "The paper's test and gain": (Continent.paper, None),
    "No limit on the pooling loss": (partial(Continent, gain=OverlapGain(tolerance=1e9)), None),
    "No preference for tiled slices": (Continent, never("tiled")),
    "No check for crossed slices": (Continent, never("crossed")),
    "No check for variables left behind": (Continent, never("left_behind")),
}


def merge_row(name, make, change):
    with change or nullcontext():
        return {
            "Contexts": name,
            "Interventions, d = 10": cell(simulated(8, 10, **CASES["Interventions"]), make, False),
            "Thin slices, d = 5": cell(thin_slices(24), make, False) if make != Continent.paper else "",
            "Random windows, d = 5": cell(windows(24), make, False) if make != Continent.paper else "",
            "No overlap: another network": apart(20, 5, "Another network", make),
            "No overlap: an intervention": apart(20, 5, "A sink is set to far values", make),
            "Contexts in Sachs's nine files": len(set(make().fit(SACHS).labels_)),
        }


show("F1 on the pooled rows", [learner_row(name, *variant) for name, variant in LEARNERS.items()])
show("Exact partitions", [merge_row(name, *variant) for name, variant in MERGES.items()])
