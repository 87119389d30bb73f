"""What sets episodes apart: the selected variable inside a context, and the mechanisms between two."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from scipy.linalg import orth
from scipy.special import chdtrc

from continent.contexts.gaps import touching
from continent.contexts.overlap import rank_polynomials
from continent.estimator import Continent
from continent.network import Array, varies
from continent.splines import Splines
from continent.threads import one_thread

ROWS = 4000  # of each context
CHANGE = 0.02  # bits a row: less may come from a regression's own errors


@one_thread()
def selected_on(model: Continent, context: int) -> Hashable | None:
    """The variable that tells the context's episodes apart best, or None if they are alike.

    If it is a root, an intervention on it would look the same.
    """
    sample = model.final_models_[context].sample
    _, episode, counts = np.unique(sample.origins, return_inverse=True, return_counts=True)
    statistics, freedom = np.zeros((2, len(sample.varied)))
    for j in np.flatnonzero(varies(sample.rows)):
        features = rank_polynomials(sample.rows[:, [j]], 4)[:, 0]
        for feature in orth(features - features.mean(axis=0), 1e-8).T:  # an analysis of variance for each
            statistics[j] += len(feature) * (np.bincount(episode, feature) ** 2 / counts).sum()
            freedom[j] += len(counts) - 1
    differ = (chdtrc(np.maximum(freedom, 1), statistics) < 1e-3 / len(freedom)) & sample.varied
    return model.variables_[int(np.argmax(statistics * differ))] if differ.any() else None


def has_gap(model: Continent, context: int, variable: Hashable) -> bool:
    """Do the context's episodes fall into two groups with next to no values of this variable between them?"""
    sample = model.final_models_[context].sample
    column = sample.rows[:, model.variables_.index(variable)]
    order = pd.Series(column).groupby(sample.origins).median().sort_values().index
    for lower in (np.isin(sample.origins, order[:k]) for k in range(1, len(order), -(-len(order) // 50))):
        if min(lower.sum(), (~lower).sum()) > 1 and not touching(column[lower], column[~lower]):
            return True
    return False


@one_thread()
def differences(model: Continent, first: int, second: int) -> dict[Hashable, str]:
    """The variables for which two mechanisms take fewer bits than one, each with the kind of its change.

    The kinds are `parents`, `function` (or noise, with the same parents), `distribution` (of a root), and `constant`
    (held at one value in one context or both).
    """
    contexts = model.final_models_[first], model.final_models_[second]
    sides = [_thin(context.rows) for context in contexts]
    *apart, pooled = (Splines().score(rows) for rows in (*sides, np.vstack(sides)))
    changed = {}
    for j in sorted(pooled.columns):
        a, b = (frozenset(context.network.mechanisms[j].parents) for context in contexts)
        if not all(j in side.place for side in apart):
            changed[model.variables_[j]] = "constant"
            continue
        choices = [a, b, a | b]
        one, *two = (min(s.bits(j, parents & set(s.place)) for parents in choices) for s in (pooled, *apart))
        if one - sum(two) > 10 + CHANGE * min(map(len, sides)):
            changed[model.variables_[j]] = "parents" if a != b else "function" if a else "distribution"
    return changed


def _thin(rows: Array) -> Array:
    return rows[:: -(-len(rows) // ROWS)]
