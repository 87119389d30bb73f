"""The source `sachs`: the nine conditions of Sachs et al. (2005), on a log scale."""

import numpy as np
from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import verified
from continent_bench.sources.origins._public import PublicSource
from continent_bench.sources.source import Recording, Run

SACHS_TRUTH = "sachs/sachs.csv"


class Sachs(PublicSource):
    folder = "sachs"
    sizes = (11,)

    def load(self, design: Experiment, run: Run, rng: Generator) -> Recording:
        import pandas as pd

        truth = pd.read_csv(verified(SACHS_TRUTH))
        conditions = [name for name in self.public_files(design, run) if name != SACHS_TRUTH]
        episodes = []
        for name in conditions:
            table = pd.read_csv(verified(name))
            levels = table[truth.columns].to_numpy(float)
            episodes.append(np.log(levels))
        return Recording(episodes, truth.to_numpy() > 0)


SOURCE = Sachs()
