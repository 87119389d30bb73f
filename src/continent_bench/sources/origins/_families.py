"""A family is a list of other people's data sets, and the seed counts through them. A third is set aside."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from continent_bench.answers import Rows
from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import verified
from continent_bench.sources.source import Cell, Run, Source

Item = TypeVar("Item")

EVERY = 3


def part(items: Sequence[Item], design: Experiment) -> list[Item]:
    """Every third is set aside, for a test on data that has not shaped the default."""
    return [item for number, item in enumerate(items, 1) if (number % EVERY == 0) == design.set_aside]


class Family(Source):
    sets_aside = True

    @abstractmethod
    def every_member(self, design: Experiment) -> dict[str, int]:
        """By name, in sorted order: its number of variables."""

    def members(self, design: Experiment) -> list[tuple[str, int]]:
        every = list(self.every_member(design).items())
        return part(every, design) if self.sets_aside else every

    def member(self, design: Experiment, run: Run) -> str:
        return self.members(design)[run.seed][0]

    def cells(self, design: Experiment, seed: int) -> list[Cell]:
        return [Cell("real", "real", d) for _, d in self.members(design)[seed : seed + 1]]

    def complete(self, key: str, design: Experiment, base: Path) -> None:
        design.sizes = sorted({d for _, d in self.members(design)})
        design.is_family = True


def in_standard_deviations(rows: Any) -> Rows:
    """The scale often gives the order away. Signs and zeros stay as they are."""
    values = np.asarray(rows, dtype=float)
    return values / values.std(axis=0)


def from_r(name: str) -> Any:
    """The one object in a file of R's."""
    import rdata

    if name.endswith(".rds"):
        return rdata.read_rds(verified(name), default_encoding="utf-8")
    [content] = rdata.read_rda(verified(name), default_encoding="utf-8").values()
    return content
