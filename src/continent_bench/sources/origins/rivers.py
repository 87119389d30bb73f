"""The source `rivers`: the discharge at 42 gauges during a flood on the Elbe (CausalRivers), every 15 minutes."""

import numpy as np
from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import verified
from continent_bench.sources.origins._public import PublicSource
from continent_bench.sources.series import Series, SeriesSource
from continent_bench.sources.source import Run

DISCHARGE = "rivers/rivers_ts_flood.csv"
TRUTH = "rivers/summary_matrix.npy"  # [effect, cause], in the order of the columns


class Rivers(SeriesSource, PublicSource):
    task = "delays"
    folder = "rivers"
    sizes = (42,)

    def load(self, design: Experiment, run: Run, rng: Generator) -> Series:
        """A gauge downstream nearly always has more water, so every gauge is standardised."""
        import pandas as pd

        rows = pd.read_csv(verified(DISCHARGE), index_col="datetime").to_numpy(float)
        standardised = (rows - np.nanmean(rows, axis=0)) / np.nanstd(rows, axis=0)
        return Series([standardised], np.load(verified(TRUTH)).T > 0)


SOURCE = Rivers()
