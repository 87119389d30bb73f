"""Two years of hourly bike rentals, with an episode per month. Episodes and rows are in order of time."""

from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import verified
from continent_bench.sources.source import Recording, Run, Source

BIKES = "batches/bikes.csv"
TIERS = [["hr", "workingday"], ["temp", "hum", "windspeed", "weathersit"], ["cnt"]]  # calendar, weather, rentals
COLUMNS = sorted(name for tier in TIERS for name in tier)


class Bikes(Source):
    sizes = (len(COLUMNS),)

    def load(self, design: Experiment, run: Run, rng: Generator) -> Recording:
        import pandas as pd

        table = pd.read_csv(verified(BIKES))
        episodes = [month[COLUMNS].to_numpy(float) for _, month in table.groupby(["yr", "mnth"])]
        tiers = [[COLUMNS.index(name) for name in tier] for tier in TIERS]
        return Recording(episodes, None, tiers=tiers, in_order=True)

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        return [BIKES]


SOURCE = Bikes()
