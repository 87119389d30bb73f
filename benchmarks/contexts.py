"""How often the partition is exactly right at the end, and how often the count is right on the way: [STREAMS]

Each count on the way takes a whole search, so this is slow.
"""

import sys

from common import show, simulated

import numpy as np

from continent import Continent
from continent_bench.scoring.metrics import same_partition

THREE = {"episodes": [3, 3, 3]}
CASES = {
    "i.i.d.": {},
    "Hard selection": {"selection": "hard"},
    "Soft selection": {"selection": "soft"},
    "Interventions": {"change": "interventions", "episodes": [4, 3, 3]},
    "Mechanism changes": {"change": "networks", **THREE},
    "Mechanism changes with selection": {"change": "networks", "selection": "hard", **THREE},
}


def cell(streams):
    final, counts = [], []
    for made in streams:
        model, truth = Continent(), made.truth.labels
        for k, rows in enumerate(made.episodes, 1):
            model.partial_fit(rows)
            counts.append(len(set(model.labels_)) == len(set(truth[:k])))
        final.append(same_partition(list(model.labels_), truth))
    return f"{np.mean(final):.0%} ({np.mean(counts):.0%})"


def apart(count, d, change):
    """Two episodes that share no value of a non-root: how often are they kept as two contexts?"""
    kept = []
    for made in simulated(count, d, change="networks", episodes=[2, 1]):
        first, same, other = (made.episodes[k] for k in np.argsort(made.truth.labels))
        target = np.flatnonzero(made.truth.graphs[0].any(axis=0) & ~made.truth.graphs[0].any(axis=1))[0]
        second = other if change == "Another network" else same
        if change == "A sink is set to far values":
            second[:, target] = np.random.default_rng(0).permutation(second[:, target])
        second[:, target] += 10
        kept.append(Continent().fit([first, second]).labels_[1])
    return f"{np.mean(kept):.0%}"


if __name__ == "__main__":
    count, sizes = int(sys.argv[1]) if sys.argv[1:] else 20, (5, 10, 15)
    rows = [
        {"Streams": name} | {f"d = {d}": cell(simulated(count, d, **c)) for d in sizes} for name, c in CASES.items()
    ]
    show(f"Exact partitions (right counts on the way), of {count} streams", rows)
    changes = ("Another network", "A sink is set to far values", "A sink's mechanism gains an offset")
    show("Kept apart", [{"No overlap": c} | {f"d = {d}": apart(count, d, c) for d in sizes} for c in changes])
