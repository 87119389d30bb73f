"""Among many episodes or groups, each is compared only with the few that look most like it."""

from collections.abc import Sequence

import numpy as np

from continent.core.network import Array

NEAREST = 12  # a rough look can be wrong, but hardly so often in a row


def nearest(look: Array, others: Sequence[Array] | Array) -> list[int]:
    """The places of those among the others, in rising order."""
    if len(others) <= NEAREST:
        return list(range(len(others)))
    distances = ((np.asarray(others) - look) ** 2).sum(axis=1)
    return sorted(np.argsort(distances, kind="stable")[:NEAREST].tolist())


def near_pairs(looks: Sequence[Array]) -> list[tuple[int, int]]:
    stacked = np.array(looks)
    pairs = {(min(a, b), max(a, b)) for a, look in enumerate(stacked) for b in nearest(look, stacked) if a != b}
    return sorted(pairs)


def disjoint(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Those that share nothing with an earlier one that was taken."""
    taken: list[tuple[int, int]] = []
    used: set[int] = set()
    for pair in pairs:
        if used.isdisjoint(pair):
            taken.append(pair)
            used.update(pair)
    return taken
