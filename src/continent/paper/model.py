"""A model: a group of episodes, their rows, and the network that is learned from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from continent.core.network import Array, Network, shared_precision
from continent.data.sample import Sample
from continent.paper.plugins import Learner


@dataclass(frozen=True, eq=False)
class Model:
    """The paper's G over data D. The network is learned when it is first needed."""

    episodes: tuple[int, ...]
    sample: Sample
    learner: Learner
    kept: Network | None = None  # the network from before episodes were stacked on

    @property
    def rows(self) -> Array:
        return self.sample.rows

    @cached_property
    def learned(self) -> Network:
        """The network of all its rows."""
        return self.learner(self.rows)

    @property
    def network(self) -> Network:
        return self.kept or self.learned

    def savings(self) -> dict[tuple[int, int], float]:
        """By edge: the bits that it saves, or NaN if the learner did not say."""
        return {edge: float(self.network.savings.get(edge, np.nan)) for edge in self.network.edges}

    def pool(self, other: "Model", keep: Network | None = None) -> "Model":
        episodes = tuple(sorted(self.episodes + other.episodes))
        return Model(episodes, self.sample + other.sample, self.learner, keep)


def code_lengths(models: list[Model], rows: Array) -> Array:
    """The bits that the rows take under each model (Eq. 1)."""
    precision = shared_precision(rows, *(model.rows for model in models))
    return np.array([model.network.code_lengths(rows, precision).sum() for model in models])
