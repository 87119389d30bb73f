"""What the sources of incidents share. A method gets healthy rows and one incident's, and ranks the variables."""

from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path

from numpy.random import Generator

from continent_bench.settings.errors import require
from continent_bench.settings.schema import SUSPECTS, Experiment
from continent_bench.sources.series import CUTTING_KEYS
from continent_bench.sources.source import Recording, Run, Source


@dataclass(frozen=True, kw_only=True)
class Incident(Recording):
    """Its two episodes are the healthy rows and then the incident's."""

    origins: list[int]  # a suspect is right if it is one of these variables


class IncidentSource(Source):
    @abstractmethod
    def load(self, design: Experiment, run: Run, rng: Generator) -> Incident:
        """The data of one run."""

    def complete(self, key: str, design: Experiment, base: Path) -> None:
        design.task = SUSPECTS
        design.episodes = [1]

    def check(self, key: str, design: Experiment) -> None:
        plain = Experiment()
        for name in CUTTING_KEYS:
            value, default = getattr(design, name), getattr(plain, name)
            require(value == default, f"{key}.{name}", f"{default!r}, as an incident is not cut into episodes", value)
