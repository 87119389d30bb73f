"""The source `sachs`: the nine conditions of Sachs et al. (2005), on a log scale."""

import numpy as np
from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import verified
from continent_bench.sources.origins._public import PublicSource
from continent_bench.sources.source import Recording, Run

SACHS_TRUTH = "sachs/sachs.csv"
TARGETS = [[], [], ["Akt"], ["PKC"], ["PIP2"], ["Mek"], ["Akt"], ["PKC"], ["PKA"]]  # of each condition's reagent
COPIED, COPIED_IN = ["Raf", "Mek"], "sachs/7_cd3cd28_ly_849.csv"  # there, they repeat the third condition's values


class Sachs(PublicSource):
    folder = "sachs"
    sizes = (11,)

    def load(self, design: Experiment, run: Run, rng: Generator) -> Recording:
        import pandas as pd

        truth = pd.read_csv(verified(SACHS_TRUTH))
        conditions = [name for name in self.public_files(design, run) if name != SACHS_TRUTH]
        episodes = []
        for name in conditions:
            table = pd.read_csv(verified(name))[truth.columns].astype(float)
            if name == COPIED_IN:
                table[COPIED] = np.nan
            episodes.append(np.log(table.to_numpy()))
        targets = [[truth.columns.tolist().index(protein) for protein in own] for own in TARGETS]
        return Recording(episodes, truth.to_numpy() > 0, targets=targets)


SOURCE = Sachs()
