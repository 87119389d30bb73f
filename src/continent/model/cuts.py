"""Edges that some episodes lack, as under an intervention."""

from dataclasses import replace

import numpy as np

from continent.core.network import Array, Mask, varies
from continent.core.tuning import TUNING
from continent.model.score import Nodes, Score


def acting_causes(score: Score, node: int, parents: Nodes, groups: list[Mask]) -> list[list[int]]:
    """For each group of rows. An edge is cut if it saves nothing in a group that could show it at half its strength."""
    causes = np.array(sorted({score.table.sources[parent] for parent in parents} - {node}))
    rows = np.array([own.sum() for own in groups])[:, None]
    savings = np.array([_savings(score, node, parents, causes.tolist(), own) for own in groups])  # by group and cause
    at_half_strength = np.fmax.reduce(savings / rows) / 4 * rows
    least = TUNING.sure_bits
    is_cut = (savings < least) & (at_half_strength > least + np.log2(rows))
    is_held = [not varies(score.table.panel.rows[own, node, None])[0] for own in groups]
    if all(is_held):
        return [causes.tolist()] * len(groups)
    return [[] if held else causes[~cut].tolist() for cut, held in zip(is_cut, is_held)]


def _savings(score: Score, node: int, parents: Nodes, causes: list[int], keep: Mask) -> Array:
    """By cause: the Gaussian bits that it saves in these rows, or NaN if they cannot tell."""
    keep = keep & score.complete(score.gappy(node, *parents))
    if keep.sum() < TUNING.rows_per_number * len(parents):
        return np.full(len(causes), np.nan)
    whole = score.design(node, parents, score.best_view(node, parents, False)._replace(weighting="pooled"), ())
    design = whole.rebuilt(whole.terms(), whole.columns[whole.targets], keep)
    sources = np.array(score.table.sources)[list(parents)]

    def bits(terms: Mask) -> float:
        fewer = replace(design, first=design.first[terms], sizes=design.sizes[terms])
        return fewer.solve(np.zeros(terms.sum())).bits

    lost = np.array([bits(sources != cause) for cause in causes]) - bits(np.ones(len(parents), bool))
    return np.where(varies(score.table.panel.rows[:, causes][keep]), lost, np.nan)
