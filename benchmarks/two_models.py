"""What leaves two models under selection bias, as in the paper's Figure 5? On the authors' files at d = 5.

Each row changes one thing in `Continent.paper()`, or all that the authors' released code does. A cell is the mean
number of running models after the last episode, then the mean after the final merge, and then that number by file.
"""

from dataclasses import dataclass, replace

from common import design, show

import numpy as np

from continent import Continent
from continent.paper.tests import PlainGain, ResidualTest, ks_pvalue, saving
from continent_bench.methods.continent import remember
from continent_bench.sources.known import runs
from continent_bench.streams.make import stream

D = 5
FILES = 4  # of each mechanism
SPLITS = {"paper's split": "hard", "released split": "released"}
OUTLIER = 3  # standard deviations
LENIENCE = 10  # bits a row that a released merge may lose


def standardised(rows):
    spread = rows.std(axis=0)
    return (rows - rows.mean(axis=0)) / np.where(spread > 0, spread, 1)


def without_outliers(rows):
    is_usual = np.abs(standardised(rows)) <= OUTLIER
    return rows[is_usual.all(axis=1)]


def lenient_gain(a, b):
    gain = saving(a, b) / (len(a.rows) + len(b.rows))
    return gain if gain > -LENIENCE else None


def first_parent_residuals(network, rows):
    """Each variable less the fitted curve of its first parent."""
    residuals = rows.copy()
    for j, mechanism in enumerate(network.mechanisms):
        if mechanism.parents:
            first = mechanism.parents[0]
            residuals[:, j] -= mechanism.mean.curves[first](rows[:, first])
    return residuals


def first_parent_test(model, episode):
    own = first_parent_residuals(model.network, model.rows).T
    new = first_parent_residuals(model.network, episode.rows).T
    level = ResidualTest.alpha / len(own)
    return all(ks_pvalue(a, b) >= level for a, b in zip(own, new))


@dataclass(frozen=True)
class Variant:
    steps: tuple = ()  # applied to each episode, in turn
    test: object = None  # None keeps ours
    gain: object = None


RELEASED = Variant((without_outliers, standardised), first_parent_test, lenient_gain)
VARIANTS = {
    "Ours": Variant(),
    "Each episode standardised": Variant(steps=(standardised,)),
    "Rows beyond 3 sd dropped": Variant(steps=(without_outliers,)),
    "First-parent residuals": Variant(test=first_parent_test),
    "Lenient merge": Variant(gain=lenient_gain),
    "Eq. 3 as printed": Variant(gain=PlainGain()),
    "All, with the lenient merge": RELEASED,
    "All, with Eq. 3 as printed": replace(RELEASED, gain=PlainGain()),
}


def counts(episodes, variant):
    """The running models, and the merged ones."""
    model = Continent.paper()
    model.test = variant.test or model.test
    model.gain = variant.gain or model.gain
    remember(model)
    for step in variant.steps:
        episodes = [step(rows) for rows in episodes]
    model.fit(episodes)
    return len(model.stream_.models), len(model.final_models_)


def files(mechanism, selection):
    chosen = design(source="authors", mechanisms=[mechanism], sizes=[D], selection=selection)
    return [stream(chosen, run).episodes for seed in range(FILES) for run in runs(chosen, seed)]


def cell(streams, variant):
    running, merged = zip(*(counts(episodes, variant) for episodes in streams))
    by_file = " ".join(map(str, merged))
    return f"{np.mean(running):.1f} → {np.mean(merged):.1f} ({by_file})"


def main():
    columns = {}
    for split, selection in SPLITS.items():
        for mechanism in ("osc", "poly"):
            columns[f"{split}, {mechanism}"] = files(mechanism, selection)
    rows = []
    for name, variant in VARIANTS.items():
        cells = {title: cell(streams, variant) for title, streams in columns.items()}
        rows.append({"variant": name} | cells)
    show("Running → merged models (merged, by file)", rows)


if __name__ == "__main__":
    main()
