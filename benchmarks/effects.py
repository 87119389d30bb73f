"""Are the sizes' intervals honest, and do what-ifs come true? docs/benchmarks.md gives the figures.

python benchmarks/effects.py [known|tunnel] [--runs N]
"""

import argparse
import re
import warnings
from collections.abc import Callable
from typing import NamedTuple

import common  # noqa: F401

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit

from continent import Continent, InputWarning
from continent_bench.sources.origins._tunnel import read_tunnel

EPISODES, ROWS = 4, 500
SIMULATED = 20_000
MOVED = 0.5  # standard deviations: a mean that an intervention shifts by less is taken to have stayed
TIERS = [["z"], ["x"], ["y"], ["w"]]


def normal(rng, n, rho=0.0):
    """Standard normal, with this autocorrelation."""
    new = rng.normal(size=n) * np.append(1, np.full(n - 1, np.sqrt(1 - rho**2)))
    return lfilter([1], [1, -rho], new)


def around(mean, x, rng):
    return mean + normal(rng, len(x))


def slow(rng, n):
    """Noise whose dependence a lag-one correction does not remove."""
    return (normal(rng, n, 0.95) + normal(rng, n)) / np.sqrt(2)


class System(NamedTuple):
    """z causes x and y, x causes y, and y causes w."""

    mean: Callable  # of y, given x and z
    draw: Callable = around  # y, given its mean and x
    shock: Callable = normal  # the noise of z and of x
    levels: tuple = ()  # of y
    cuts: tuple = ()  # x is a category, cut from a number at these
    gaps: float = 0.0

    def rows(self, n, rng, x=None):
        z = self.shock(rng, n)
        natural = 0.6 * z + 0.8 * self.shock(rng, n)
        natural = np.digitize(natural, self.cuts) if self.cuts else natural
        x = natural if x is None else np.full(n, x)
        y = self.draw(self.mean(x, z), x, rng)
        return pd.DataFrame({"z": z, "x": x, "y": y, "w": np.sqrt(1 + y**2) + 0.3 * normal(rng, n)})


def linear(x, z):
    return x + z


SYSTEMS = {
    "linear": System(linear),
    "bounded causes": System(linear, shock=lambda rng, n: rng.uniform(-np.sqrt(3), np.sqrt(3), n)),
    "curved": System(lambda x, z: 2 * np.tanh(x) + z**2 / 2),
    "U-shaped": System(lambda x, z: x**2 + z),
    "product": System(lambda x, z: x + z + x * z / 2),
    "uneven noise": System(linear, lambda mean, x, rng: mean + np.exp(x / 2) * normal(rng, len(x))),
    "heavy tails": System(linear, lambda mean, x, rng: mean + rng.standard_t(3, len(x))),
    "autocorrelated": System(
        linear, lambda mean, x, rng: mean + normal(rng, len(x), 0.9), lambda rng, n: normal(rng, n, 0.9)
    ),
    "slow and fast noise": System(linear, lambda mean, x, rng: mean + slow(rng, len(x)), slow),
    "skewed": System(lambda x, z: np.exp((x + z) / 3), lambda mean, x, rng: mean * rng.gamma(4, 1 / 4, len(x))),
    "counts": System(lambda x, z: np.exp((x + z) / 2), lambda mean, x, rng: rng.poisson(mean)),
    "yes or no": System(
        lambda x, z: expit(x + z), lambda mean, x, rng: 1 * (rng.random(len(x)) < mean), levels=("no", "yes")
    ),
    "three levels as cause": System(lambda x, z: np.array([0, 2, 1])[x] + z, cuts=(-0.5, 0.5)),
    "10% gaps": System(linear, gaps=0.1),
}


def true_size(system, edge, rows):
    """The mean slope over the rows, or the contrast between the two values that the edge's clause names."""
    x, z = rows.x.to_numpy(), rows.z.to_numpy()
    if edge.sign:
        return np.mean(system.mean(x + 1e-4, z) - system.mean(x - 1e-4, z)) / 2e-4
    end, start = (np.full(len(x), float(own), x.dtype) for own in re.findall(r"(?:x|it) is (\S+)", edge.says))
    return np.mean(system.mean(end, z) - system.mean(start, z))


def one_run(system, rng):
    episodes = [system.rows(ROWS, rng) for _ in range(EPISODES)]
    rows = pd.concat(episodes)
    tables = [episode.mask(rng.random(episode.shape) < system.gaps) for episode in episodes]
    if system.levels:
        tables = [table.assign(y=np.array(system.levels)[table.y]) for table in tables]
    model = Continent(tiers=TIERS, categorical=["x"] if system.cuts else [])
    model.fit(tables)

    errors = []
    for value in rows.x.quantile([0.1, 0.9], interpolation="nearest"):
        truth = system.rows(SIMULATED, rng, value)
        drawn = model.sample(SIMULATED, do={"x": value}, seed=rng)
        drawn["y"] = drawn.y.cat.codes if system.levels else drawn.y
        errors += [abs(drawn[name].mean() - truth[name].mean()) / rows[name].std() for name in "yw"]
    edge = next((edge for edge in model.answer_.edges if (edge.cause, edge.effect) == ("x", "y")), None)
    if edge is None:
        return {"covered": False, "reach": np.nan, "errors": errors}
    size = true_size(system, edge, rows)
    return {"covered": edge.low <= size <= edge.high, "reach": (edge.high - edge.low) / 2 / size, "errors": errors}


def known(runs):
    print("| System | Covered | Half width / size | Mean error (sd) | Within 0.1 sd |\n|---|---|---|---|---|")
    everything = []
    for k, (name, system) in enumerate(SYSTEMS.items()):
        results = [one_run(system, np.random.default_rng([k, run])) for run in range(runs)]
        everything += results
        print(line(name, pd.DataFrame(results)), flush=True)
    print(line("All", pd.DataFrame(everything)))


def line(name, results):
    errors = np.concatenate(results.errors)
    intervals = f"{results.covered.sum()} of {len(results)} | {results.reach.median():.2f}"
    return f"| {name} | {intervals} | {errors.mean():.3f} | {np.mean(errors < 0.1):.0%} |"


def tunnel():
    """Fit the reference run, with no prior knowledge. Set each run's target to the values that it had there."""
    recorded = read_tunnel()
    model = Continent().fit([pd.DataFrame(recorded.reference)])
    usual, spread = recorded.reference.mean(axis=0), recorded.reference.std(axis=0)
    runs = [run for run in recorded.interventions if run.on_variable]
    graph, lines = model.graph_, []
    for run in runs:
        (target,) = run.changed
        values = np.resize(run.rows[:, target], SIMULATED)
        predicted = model.sample(SIMULATED, do={target: values}, seed=0).mean().to_numpy()
        actual = run.rows.mean(axis=0)
        for j in set(range(len(usual))) - {target}:
            error, shift = abs(predicted[j] - actual[j]) / spread[j], abs(usual[j] - actual[j]) / spread[j]
            lines.append({"edge": graph.has_edge(target, j), "error": error, "shift": shift})
    table = pd.DataFrame(lines)
    print(f"\n{len(runs)} runs\n\n| Means | Count | Median shift | Median error | Within 0.1 sd | Within 0.5 sd |")
    print("|---|---|---|---|---|---|")
    moved = table["shift"] > MOVED
    groups = {"Stayed": ~moved, "Moved": moved}
    groups |= {"Moved, edge found": moved & table.edge, "Moved, edge not found": moved & ~table.edge}
    for name, chosen in groups.items():
        own = table[chosen]
        shares = f"{np.mean(own.error < 0.1):.0%} | {np.mean(own.error < 0.5):.0%}"
        print(f"| {name} | {len(own)} | {own['shift'].median():.2f} | {own.error.median():.2f} | {shares} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["known", "tunnel"])
    parser.add_argument("--runs", type=int, default=25, help="of each known system")
    options = parser.parse_args()
    warnings.simplefilter("ignore", InputWarning)
    if options.part != "tunnel":
        known(options.runs)
    if options.part != "known":
        tunnel()
