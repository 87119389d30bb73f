"""What a data source declares, and the three forms in which it can hand over its data."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Graph, Rows
from continent_bench.settings.errors import require
from continent_bench.settings.schema import Experiment
from continent_bench.sources.networks import Network
from continent_bench.sources.system import System

# How many contexts a kind of change allows; the others allow any number. A system is sure of two non-roots only,
# and so of two different interventions.
CONTEXT_COUNTS = {"none": [1], "interventions": [2, 3]}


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
    categorical: list[int] = field(default_factory=list)  # the columns whose numbers are codes of unordered levels


@dataclass(frozen=True)
class Recording:
    """Episodes as they were recorded. Their contexts are not known."""

    episodes: list[Rows]  # a gap is NaN
    graph: Graph | None  # None if no true graph is known
    categorical: list[int] = field(default_factory=list)  # the columns whose numbers are codes of unordered levels
    tiers: list[list[int]] | None = None  # variables, earliest first; no true edge runs to an earlier tier
    changes: list[list[int]] | None = None  # by episode and variable: which mechanism holds there; 0 is the usual one
    weight: float = 1.0  # in a mean over streams
    in_order: bool = False  # the episodes arrive as listed; if not, each run shuffles them
    targets: list[list[int]] = field(default_factory=list)  # by episode, if they are known: those intervened on


@dataclass(frozen=True)
class Simulator:
    """A supply of random systems, which can be sampled and intervened on."""

    draw: Callable[[], System | Network]


class Source(ABC):
    """Only `load` must be written. The defaults suit real data, with one run per seed and size."""

    sizes: Collection[int] | None = None  # the numbers of variables that it offers, or None for any
    least_size = 3  # two different interventions need two non-roots
    mechanisms: Collection[str] | None = None  # the names that an experiment may list, or None for every plug-in's
    sets_aside = False  # it follows the key `set_aside`
    simulates = False  # it returns a `Simulator`, and follows the keys that shape a system

    @abstractmethod
    def load(self, design: Experiment, run: Run, rng: Generator) -> Pool | Recording | Simulator:
        """The data of one run."""

    def cells(self, design: Experiment, seed: int) -> list[Cell]:
        """A cell for each run of this seed."""
        return [Cell("real", "real", d) for d in design.sizes]

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        """What the run reads, by the names in downloads.toml."""
        return []

    def used_mechanisms(self, design: Experiment) -> list[str]:
        """The mechanisms whose files it runs. Editing one reruns the experiment."""
        return []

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


def check_contexts(key: str, design: Experiment) -> None:
    """For a source that returns a `Simulator`."""
    if design.change in CONTEXT_COUNTS:
        allowed = CONTEXT_COUNTS[design.change]
        expected = " or ".join(map(str, allowed)) + " contexts"
        require(len(design.episodes) in allowed, f"{key}.episodes", expected, design.episodes)
