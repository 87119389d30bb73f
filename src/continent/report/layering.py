"""Sugiyama's layout of a connected graph without cycles: the layers, the order in each, and then the places across."""

from collections.abc import Sequence
from itertools import count, pairwise

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import block_array, coo_array, eye_array

from continent.core.network import Array

Pairs = Sequence[tuple[int, int]]

PASSING = 0.25  # of a box's room is taken by an arrow that passes through a layer
STARTS = 12  # orders from which the sweeps set out, as they soon get stuck
SWEEPS = 4  # down and up again; further ones seldom undo a crossing


def layered(links: Pairs) -> tuple[np.ndarray, list[list[int]]]:
    """The nodes' places as x + iy, and each link's way through them. A way has a new node in each layer it passes."""
    boxes = int(np.max(links)) + 1
    depths = _closest(links, links, np.ones(len(links))).round().astype(int).tolist()
    ways, new = [], count(boxes)
    for upper, lower in links:
        passed = range(depths[upper] + 1, depths[lower])
        ways.append([upper, *(next(new) for _ in passed), lower])
        depths += passed
    steps = [step for way in ways for step in pairwise(way)]
    layers = _ordered(np.array(depths), np.array(steps))
    neighbours = [pair for layer in layers for pair in pairwise(layer)]
    rooms = np.where(np.array(neighbours) < boxes, 1, PASSING).reshape(-1, 2).mean(axis=1)
    return _closest(steps, neighbours, rooms) + 1j * np.array(depths), ways


def _closest(joined: Pairs, apart: Pairs, distances: Array) -> Array:
    """Places on a line, from 0, with the joined nodes as close as can be and the other pairs at least so far apart."""
    nodes = int(np.max(joined)) + 1
    spans, gaps, lengths = _differences(joined, nodes), _differences(apart, nodes), eye_array(len(joined))
    constraints = block_array([[spans, -lengths], [-spans, -lengths], [-gaps, None]])
    limits = np.concatenate([np.zeros(2 * len(joined)), -distances])
    costs = np.repeat([0, 1], [nodes, len(joined)])
    places = linprog(costs, constraints, limits).x[:nodes]
    return places - places.min()


def _differences(pairs: Pairs, nodes: int) -> coo_array:
    """The matrix that takes the first place of each pair from the second."""
    rows, columns = np.arange(len(pairs)).repeat(2), np.array(pairs, dtype=int).ravel()
    return coo_array((np.tile([-1, 1], len(pairs)), (rows, columns)), shape=(len(pairs), nodes))


def _ordered(depths: np.ndarray, steps: np.ndarray) -> list[np.ndarray]:
    """Layer by layer, nodes are sorted by the mean rank of their neighbours. The order with fewest crossings wins."""
    layers = [np.flatnonzero(depths == depth) for depth in range(depths.max() + 1)]
    between = [steps[depths[steps[:, 0]] == depth].T for depth in range(depths.max())]
    down = [(layer, upper, lower) for layer, (upper, lower) in zip(layers[1:], between)]
    up = [(layer, lower, upper) for layer, (upper, lower) in zip(layers, between)][::-1]
    rng, tried = np.random.default_rng(0), []
    for ranks in rng.random((STARTS, len(depths))):
        for sweep in [down, up] * SWEEPS:
            for layer, fixed, moving in sweep:
                degrees = np.bincount(moving, minlength=len(depths))[layer]
                sums = np.bincount(moving, ranks[fixed], len(depths))[layer]
                centres = np.divide(sums, degrees, out=ranks[layer], where=degrees > 0)
                ranks[layer[np.lexsort((ranks[layer], centres))]] = (np.arange(len(layer)) + 0.5) / len(layer)
            tried.append(ranks.copy())
    best = min(tried, key=lambda ranks: sum(_crossings(*ranks[ends]) for ends in between))
    return [layer[np.argsort(best[layer])] for layer in layers]


def _crossings(upper: Array, lower: Array) -> int:
    return int(np.count_nonzero((upper[:, None] < upper) & (lower[:, None] > lower)))
