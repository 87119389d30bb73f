"""What the sources of time series share. A series is one table, whose rows are in order of time."""

from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path

from numpy.random import Generator

from continent_bench.answers import Break, Link
from continent_bench.settings.errors import require
from continent_bench.settings.schema import Experiment
from continent_bench.sources.source import Recording, Run, Source

CUTTING_KEYS = ("selection", "change", "held_out")


@dataclass(frozen=True)
class Series(Recording):
    """Its graph is a summary graph: it has an edge wherever a variable acts on another, with any delay."""

    links: list[Link] | None = None
    breaks: list[Break] | None = None
    break_rows: list[tuple[int, int]] | None = None  # episode and row, if the variables that break are not known
    tolerance: int = 30  # a break that is reported within so many rows of a true one has found it


class SeriesSource(Source):
    task: str  # what the methods are asked for: delays or breaks

    @abstractmethod
    def load(self, design: Experiment, run: Run, rng: Generator) -> Series:
        """The data of one run."""

    def complete(self, key: str, design: Experiment, base: Path) -> None:
        design.task = self.task
        design.episodes = [1]

    def check(self, key: str, design: Experiment) -> None:
        plain = Experiment()
        for name in CUTTING_KEYS:
            value, default = getattr(design, name), getattr(plain, name)
            require(value == default, f"{key}.{name}", f"{default!r}, as a series is not cut into episodes", value)
