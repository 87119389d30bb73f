"""A model: a group of episodes, their rows, and the network that is learned from them."""

from dataclasses import dataclass, field

import numpy as np

from continent.core.cache import Cache
from continent.core.network import Array, Network, shared_precision
from continent.core.plugins import Learner
from continent.core.sample import Sample
from continent.core.threads import one_thread


@dataclass(frozen=True, eq=False)
class Model:
    """The paper's G over data D. The network is learned when it is first needed."""

    episodes: tuple[int, ...]
    sample: Sample
    learner: Learner
    kept: Network | None = None  # the network from before episodes were stacked on
    cache: Cache = field(default_factory=Cache, repr=False)  # its stream's

    @property
    def rows(self) -> Array:
        return self.sample.rows

    @property
    def learned(self) -> Network:
        """The network of all its rows."""
        networks = self.cache.networks
        if self.sample not in networks:
            with one_thread():
                networks[self.sample] = self.learner(self.rows)
        return networks[self.sample]

    @property
    def network(self) -> Network:
        return self.kept or self.learned

    def pool(self, other: "Model", keep: Network | None = None) -> "Model":
        episodes = tuple(sorted(self.episodes + other.episodes))
        return Model(episodes, self.sample + other.sample, self.learner, keep, self.cache)


def code_lengths(models: list[Model], rows: Array) -> Array:
    """The bits that the rows take under each model (Eq. 1)."""
    precision = shared_precision(rows, *(model.rows for model in models))
    return np.array([model.network.code_lengths(rows, precision).sum() for model in models])
