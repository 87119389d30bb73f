"""Series and panels: false breaks, the intervals of edges, and what order costs. [steady|intervals|order...]"""

import sys

from common import FIRST_SEED, f1, show, simulated, timed

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from continent import Continent
from continent_bench.settings.compose import compose_config
from continent_bench.sources.known import runs
from continent_bench.streams.make import stream

RUNS = 40
TIME = np.arange(3000)


def slow(rng, share, *shape):
    """Standard normal noise with this autocorrelation, along the last axis."""
    shocks = rng.normal(size=(*shape[:-1], shape[-1] + 100))
    return lfilter([np.sqrt(1 - share**2)], [1, -share], shocks)[..., 100:]


def carried(values, share):
    return lfilter([1], [1, -share], values)


def with_effect(cause, rng):
    return [cause, cause / cause.std() + slow(rng, 0.8, len(cause))]


STEADY = {
    "Autocorrelated": lambda rng: [*with_effect(slow(rng, 0.9, 3000), rng), slow(rng, 0.98, 3000)],
    "Counts": lambda rng: rng.poisson(np.exp([[0], [2], [1]] + 0.6 * slow(rng, 0.9, 3, 3000))),
    "Seasons": lambda rng: [
        *with_effect(2 * np.sin(2 * np.pi * TIME / 365) + slow(rng, 0.5, 3000), rng),
        2 * (TIME % 7 > 4) + np.sin(TIME / rng.uniform(100, 250)) + slow(rng, 0.3, 3000),
    ],
    "Trends": lambda rng: [
        *with_effect(TIME / 500 + slow(rng, 0.5, 3000), rng),
        (TIME / 1000) ** 2 + slow(rng, 0, 3000),
    ],
    "Random walks": lambda rng: [*with_effect(slow(rng, 0, 3000).cumsum(), rng), rng.standard_t(3, 3000).cumsum()],
}


def steady():
    def is_clean(draw, seed):
        return Continent().fit([np.column_stack(draw(np.random.default_rng(seed)))]).breaks_.empty

    counts = {name: sum(is_clean(draw, FIRST_SEED + k) for k in range(RUNS)) for name, draw in STEADY.items()}
    show("Tables without a change", [{"Tables": name, "No break": f"{own} of {RUNS}"} for name, own in counts.items()])


def series(of_cause, share=0.5):
    def draw(rng):
        x = slow(rng, share, 1010)
        return pd.DataFrame({"x": x, "y": of_cause(x, rng)})[10:]

    return draw


def panel(of_cause):
    """50 units over 12 years. A unit's level of y goes against its level of x."""

    def draw(rng):
        level = 2 * rng.normal(size=(50, 1))
        x = level + slow(rng, 0.5, 50, 40)
        unit, year = np.indices((50, 12)).reshape(2, -1)
        columns = {"x": x, "y": of_cause(x, rng) - 2 * level}
        return pd.DataFrame(
            {"unit": unit, "year": 2000 + year} | {k: own[:, -12:].ravel() for k, own in columns.items()}
        )

    return draw


# In each, y settles at 1 for each unit of x.
SYSTEMS = {
    "Autocorrelated noise": series(lambda x, rng: x + slow(rng, 0.9, len(x)), 0.8),
    "A delay, and that noise": series(lambda x, rng: np.roll(x, 3) + slow(rng, 0.9, len(x))),
    "A delay, and carry-over": series(lambda x, rng: carried(0.4 * np.roll(x, 2) + slow(rng, 0, len(x)), 0.6)),
    "Weak carry-over": series(lambda x, rng: carried(0.7 * x + 2 * slow(rng, 0, len(x)), 0.3), 0),
    "Three delays": series(lambda x, rng: np.convolve(x, [0, 0.55, 0.3, 0.15])[: len(x)] + slow(rng, 0.5, len(x))),
    "A walk for noise": series(lambda x, rng: x + slow(rng, 0, len(x)).cumsum() / 2, 0.95),
    "Panel": panel(lambda x, rng: x + slow(rng, 0, *x.shape)),
    "Panel, slow and uneven noise": panel(lambda x, rng: x + slow(rng, 0.7, *x.shape) * rng.lognormal(0, 0.5, (50, 1))),
    "Panel with carry-over": panel(lambda x, rng: carried(0.5 * x + slow(rng, 0, *x.shape) / 2, 0.5)),
}


def intervals():
    rows = []
    for name, draw in SYSTEMS.items():
        tables = (draw(np.random.default_rng(FIRST_SEED + k)) for k in range(RUNS))
        edges = pd.concat(Continent(tiers=[["x"], ["y"]]).fit([table]).edges_ for table in tables)
        covered = ((edges.low <= 1) & (edges.high >= 1)).sum()
        sizes = {"Mean size": edges["size"].mean(), "Mean width": (edges.high - edges.low).mean()}
        rows.append({"System": name, "Covered": f"{covered} of {RUNS}"} | sizes)
    show("The 95% interval of an edge whose size is 1", rows)


def fitted(made, arranged):
    """The F1, if the graph is known, and the seconds to the graph and the breaks."""

    def fit():
        model = Continent().fit(map(arranged, made.episodes))
        return model.graph_, model.breaks_

    (graph, _), seconds = timed(fit)
    return np.nan if made.truth.overall is None else f1(made, graph), seconds


def order():
    rng, rows = np.random.default_rng(FIRST_SEED), []
    experiments = compose_config("extended", (), None).experiment
    cases = {"Independent rows, sorted by a column": (list(simulated(12, 10)), lambda own: own[own[:, 3].argsort()])}
    for name in ("delays", "breaks"):
        streams = [stream(experiments[name], run) for run in runs(experiments[name], FIRST_SEED)]
        cases[experiments[name].title] = streams, lambda own: own
    for name, (streams, arranged) in cases.items():
        both = [[fitted(made, arranged), fitted(made, rng.permutation)] for made in streams]
        (in_order, seconds), (shuffled, others) = np.mean(both, axis=0)
        rows.append({"Data": name, "F1": in_order, "F1, shuffled": shuffled, "Time over shuffled": seconds / others})
    show("The order of the rows", rows)


for part in sys.argv[1:] or ("steady", "intervals", "order"):
    {"steady": steady, "intervals": intervals, "order": order}[part]()
