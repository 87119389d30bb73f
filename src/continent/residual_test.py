"""Algorithm 2: does an episode leave the same residuals as a model's own rows?"""

from dataclasses import dataclass

from scipy.stats import ks_2samp

from continent.models import Model
from continent.network import Array


@dataclass(frozen=True)
class ResidualTest:
    """A Kolmogorov-Smirnov test per variable with Bonferroni's correction. A match is a failure to reject."""

    alpha: float = 0.001

    def __call__(self, model: Model, rows: Array) -> bool:
        own, new = model.network.residuals(model.rows).T, model.network.residuals(rows).T
        return all(ks_2samp(a, b, method="asymp").pvalue >= self.alpha / len(own) for a, b in zip(own, new))
