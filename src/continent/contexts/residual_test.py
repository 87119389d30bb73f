"""Algorithm 2: does an episode leave the same residuals as a model's own rows?"""

from dataclasses import dataclass

import numpy as np
from scipy.special import kolmogorov

from continent.models import Model
from continent.network import Array


@dataclass(frozen=True)
class ResidualTest:
    """A Kolmogorov-Smirnov test per variable with Bonferroni's correction. A match is a failure to reject."""

    alpha: float = 0.001

    def __call__(self, model: Model, episode: Model) -> bool:
        own, new = model.network.residuals(model.rows).T, model.network.residuals(episode.rows).T
        return all(ks_pvalue(a, b) >= self.alpha / len(own) for a, b in zip(own, new))


def ks_pvalue(a: Array, b: Array) -> float:
    """The two-sample test's asymptotic p-value. Importing scipy.stats for it would take longer than most streams."""
    a, b, both = np.sort(a), np.sort(b), np.sort(np.concatenate([a, b]))
    distance = np.abs(a.searchsorted(both, "right") / len(a) - b.searchsorted(both, "right") / len(b)).max()
    return float(kolmogorov(distance * np.sqrt(len(a) * len(b) / len(both))))
