"""Results that are made up, for the tests of figures and tables."""

from dataclasses import asdict
from itertools import product

import numpy as np
import pandas as pd
import pytest

from continent_bench.figures.results import KEYS, RUN, Results
from continent_bench.settings.schema import Experiment, Method

STUDIES = {
    "selection_bias": {"figure": "fig2_selection_bias", "sizes": [5, 10], "watched_seeds": 2},
    "interventions": {"figure": "fig3_interventions", "held_out": 2},
    "drift": {"figure": "streams"},
    "seasons": {"figure": "streams"},
    "scarce": {"figure": "my sweep", "sweep": {"rows": [200, 50, 1000], "selection": ["soft", "hard"]}},
    "pairs": {"source": "tuebingen", "sizes": [2]},
    "bikes": {"source": "tiers"},
}
METHODS = {
    "continent_plus": {"contexts": True},
    "continent": {"contexts": True, "in_paper": True},
    "continent_pooled": {},
    "ges": {"in_paper": True, "label": "GES $1 | <b>"},
    "resit": {"in_paper": True, "max_runs": 2},
    "topic": {"max_d": 5},
    "boss": {"rival": True},
}
SEEDS = 4
DESIGN = {"sizes": [5], "seeds": SEEDS, "rows": 100, "reged_rows": 500}  # what a config would hand down


def invented(studies=STUDIES, methods=METHODS):
    """Results with every kind of column, and random scores."""
    config = KEYS | {"note": "", "studies": list(studies), "ozone": False}
    config |= {"metrics": {"mine": "A user's metric"}, "draw_metrics": ["mine"]}
    config["experiment"] = {
        name: asdict(Experiment(**{"title": name, "figure": name} | DESIGN | own)) for name, own in studies.items()
    }
    config["method"] = {name: asdict(Method(**{"module": name, "label": name} | own)) for name, own in methods.items()}
    rng = np.random.default_rng(0)
    runs, steps = [], []
    for (study, design), (name, method) in product(config["experiment"].items(), config["method"].items()):
        sizes = [d for d in design["sizes"] if d <= (method["max_d"] or d)]
        kind = "poly" if design["source"] == "simulated" else "real"
        level = rng.uniform(0.2, 0.8)
        for d, seed, *values in product(sizes, range(method["max_runs"] or SEEDS), *design["sweep"].values()):
            swept = dict(zip(design["sweep"], values))
            point = ",".join(f"{key}={value}" for key, value in swept.items())
            run = dict(zip(RUN, (study, point, kind, kind, d, seed))) | {"method": name, "aggregate": "union"}
            run |= {"experiment": study, "source": design["source"]} | swept
            runs.append(run | invented_scores(design, method, seed, level + rng.uniform(-0.2, 0.2)))
            if method["contexts"] and seed < (design["watched_seeds"] or SEEDS):
                for episode in (1, 2, 3):
                    counts = {"running_models": episode, "merged_models": 1, "models": 1, "true_models": 1}
                    errors = {"running_shd_norm": rng.uniform(0.2, 0.4), "merged_shd_norm": rng.uniform(0, 0.1)}
                    steps.append(
                        run | {"episode": episode, "model_shd_norm": 0, "exact_partition": 1} | counts | errors
                    )
    return Results(pd.DataFrame(runs), pd.DataFrame(steps), config)


def invented_scores(design, method, seed, score):
    row = {"status": "ok", "seconds": 100**score, "models": 1, "mine": 7.0, "weight": 1.0}
    if design["source"] == "tiers":
        return row | {"tier_agreement": score, "tier_edges": 10}
    row |= dict.fromkeys(["f1", "f1_reversed", "precision", "recall", "direction_credit"], score)
    row |= {"shd_norm": (1 - score) / 2, "sid_norm": 1 - score}
    if design["source"] == "tuebingen":
        row["weight"] = 1 / (seed + 1)
    if method["contexts"]:
        row |= {"exact_partition": 1, "model_shd_norm": 0.1, "changes_f1": score, "firm_right": 0.5, "firm_edges": 2}
        row |= {f"held_out_{metric}": score for metric in ("shd_norm", "sid_norm", "f1")}
    return row


def ended_so(results, status, query):
    """The same results, had these runs ended so."""
    runs = results.runs.copy()
    ended = runs.eval(query)
    kept = [*RUN, "experiment", "source", "method", "aggregate", "seconds", "rows", "selection"]
    runs.loc[ended, runs.columns.difference(kept)] = np.nan
    runs.loc[ended, "status"] = status
    steps = results.steps.merge(runs.loc[~ended, [*RUN, "method"]])
    return Results(runs, steps, results.config)


@pytest.fixture(scope="session")
def invent():
    return invented


@pytest.fixture(scope="session")
def ending():
    return ended_so
