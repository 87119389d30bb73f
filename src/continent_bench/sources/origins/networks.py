"""Samples from two of bnlearn's networks with categories. `dataset` names one."""

from dataclasses import replace
from pathlib import Path

from numpy.random import Generator

from continent_bench.settings.errors import require_among
from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import verified
from continent_bench.sources.origins._frames import coded
from continent_bench.sources.source import Pool, Run, Source, draw_pool

NETWORK_SIZES = {"insurance": 27, "clgaussian.test": 8}


class Networks(Source):
    def load(self, design: Experiment, run: Run, rng: Generator) -> Pool:
        import pandas as pd
        import rdata

        rows_file, truth_file = self.public_files(design, run)
        truth = pd.read_csv(verified(truth_file))
        objects = rdata.read_rda(verified(rows_file), default_encoding="ascii")
        table = objects[design.dataset]
        rows, categorical = coded(table[truth.columns])
        pool = draw_pool(rows, truth.to_numpy() > 0, design, rng)
        return replace(pool, categorical=categorical)

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        return [f"networks/{design.dataset}.rda", f"networks/{design.dataset}.csv"]

    def complete(self, key: str, design: Experiment, base: Path) -> None:
        require_among(f"{key}.dataset", [design.dataset], NETWORK_SIZES)
        design.sizes = [NETWORK_SIZES[design.dataset]]


SOURCE = Networks()
