"""What a data source declares, and the three forms in which it can hand over its data."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Graph, Rows
from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import catalogue
from continent_bench.sources.mechanisms import MECHANISMS
from continent_bench.sources.simulation import System


@dataclass(frozen=True)
class Run:
    """The identity of one stream. All its randomness follows from this, and not from its place in a grid."""

    experiment: str
    source: str
    mechanism: str
    noise: str
    d: int
    seed: int

    def generator(self) -> Generator:
        """The fields' names and order are hashed too: changing them changes every stream."""
        identity = repr(asdict(self)).encode()
        digest = hashlib.sha256(identity).digest()
        return np.random.default_rng(list(digest))


class Cell(NamedTuple):
    """A place in an experiment's grid."""

    mechanism: str
    noise: str
    d: int


@dataclass(frozen=True)
class Pool:
    """Rows of one context, yet to be cut into episodes."""

    rows: Rows
    graph: Graph


@dataclass(frozen=True)
class Recording:
    """Episodes as they were recorded. Their contexts are not known."""

    episodes: list[Rows]
    graph: Graph


@dataclass(frozen=True)
class Simulator:
    """A supply of random systems, which can be sampled and intervened on."""

    draw: Callable[[], System]


class Source(ABC):
    """The defaults suit a public data set whose files lie in a folder of the source's name."""

    sizes: Collection[int] | None = None  # the numbers of variables that it offers, or None for any
    least_size = 3  # two different interventions need two non-roots
    mechanisms: Collection[str] = MECHANISMS  # the names that an experiment may list

    @abstractmethod
    def load(self, design: Experiment, run: Run, rng: Generator) -> Pool | Recording | Simulator:
        """The data of one run."""

    def cells(self, design: Experiment, seed: int) -> list[Cell]:
        """A cell for each run of this seed."""
        return [Cell("real", "real", d) for d in design.sizes]

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        """What the run reads, by the names in downloads.toml."""
        return [name for name in catalogue() if name.startswith(f"{run.source}/")]

    def own_files(self, design: Experiment) -> list[str]:
        """The user's files that it reads. Editing one reruns the experiment."""
        return []

    def complete(self, key: str, design: Experiment, base: Path) -> None:
        """Fill in the settings that follow from the data. The user's paths are relative to `base`."""
        return None

    def check(self, key: str, design: Experiment) -> None:
        """Raise a `ConfigError` for a design that this source cannot serve."""
        return None


def draw_pool(rows: Rows, graph: Graph, design: Experiment, rng: Generator) -> Pool:
    """As many random rows as the design's episodes hold, or all of them if there are fewer."""
    wanted = sum(design.episodes) * design.rows
    return Pool(rng.permutation(rows)[:wanted], graph)
