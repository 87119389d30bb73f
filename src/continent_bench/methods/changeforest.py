"""Change points by random forests and binary segmentation (Londschien, Bühlmann and Kovács, 2023; changeforest)."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from changeforest import Control, changeforest

from continent_bench.answers import Answer, Rows, from_edges
from continent_bench.methods._series import VIEWS, at_its_best, one_table


def run(
    episodes: list[Rows],
    seed: int,
    *,
    shortest: Sequence[float] = (0.01, 0.04),
    gains: Sequence[float] = (0, 10, 20, 40, 80, 160, 320),
) -> Answer:
    """`shortest` is a stretch's least share of the rows. Each of the `gains` prunes the splits that gain less."""
    table, _ = one_table(episodes)
    no_graph = [from_edges([], episodes[0].shape[1])]
    answers = {}
    for (view, transform), share in product(VIEWS.items(), shortest):
        control = Control(minimal_relative_segment_length=share, seed=seed, random_forest_n_jobs=1)
        tree = changeforest(transform(table), "random_forest", "bs", control)
        for gain in gains:
            rows = [(0, row) for row in _splits(tree, gain)]
            answers[f"{view}, shortest={share}, gain={gain}"] = Answer(no_graph, break_rows=rows)
    return at_its_best(answers)


def _splits(tree: Any, gain: float) -> list[int]:
    """Its permutation test takes the rows for independent, and so passes nearly every split of a slow series.

    A gain of 0 leaves all that the test passes.
    """
    if tree is None or not tree.is_significant or (gain and tree.max_gain < gain):
        return []
    return [*_splits(tree.left, gain), tree.best_split, *_splits(tree.right, gain)]
