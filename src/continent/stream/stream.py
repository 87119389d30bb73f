"""All that a model remembers: its columns, a record of each episode, and the state of its algorithm."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

from continent.core.errors import notify
from continent.core.findings import Findings
from continent.core.network import Network, varies
from continent.core.work import on_cores
from continent.data.columns import Columns
from continent.data.episodes import Episode, Read, read_episode
from continent.data.sample import Part
from continent.data.tables import Table
from continent.default.joint import Joint, by_episode
from continent.paper.algorithms import Loop
from continent.paper.model import Model
from continent.stream.settings import Settings

Result = TypeVar("Result")


class Stream:
    """All answers follow from the state, and are only kept so that they need not be worked out twice.

    So reading an answer can never change a later one.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.columns = Columns(settings.columns, settings.exclude, categorical=settings.categorical, unit=settings.unit)
        self.episodes: list[Episode] = []
        self.algorithm: Joint | Loop | None = None  # it needs the variables, so it begins with the first episode
        self.jobs = 1  # the cores that it may use
        self._derived: dict[Callable[[Stream], Any], Any] = {}

    @property
    def variables(self) -> list[Hashable]:
        return self.columns.variables

    @property
    def findings(self) -> Findings:
        assert self.algorithm
        return self.algorithm.findings

    def add(self, table: Table, name: str, source: str, skip_repeats: bool) -> None:
        """Take one more episode. The state changes last, so a refusal changes nothing."""
        rows, record, columns, stamps = read_episode(table, source, self.columns, mixed=self.settings.is_joint)
        twins = [seen.name for seen in self.episodes if record.repeats(seen)]
        if twins and skip_repeats:
            notify(f"{source}: the same rows as {twins[0]}; it is counted once")
            return
        if twins:
            notify(f"{source}: the same rows as {twins[0]}; it counts twice, unless you pass skip_repeats=True")

        algorithm = self.algorithm or _begun(self.settings, columns)
        constant = [name for name, varied in zip(columns.variables, varies(rows)) if not varied]
        if constant and not self.episodes:
            notify(f"constant so far, so without edges until an episode varies them: {constant}")
        with on_cores(self.jobs):
            if isinstance(algorithm, Joint):
                self.algorithm = algorithm.with_episode(rows, len(self.episodes), stamps)
            else:
                self.algorithm = algorithm.with_episode(rows, len(self.episodes))
        self.columns, self._derived = columns, {}
        self.episodes.append(replace(record, name=name))

    def read(self, table: Table, name: str) -> Read:
        """An episode that is not to be kept."""
        return read_episode(table, name, self.columns, least=1, mixed=self.settings.is_joint)

    def derived(self, compute: Callable[["Stream"], Result]) -> Result:
        """`compute(self)`, kept until the next episode."""
        if compute not in self._derived:
            with on_cores(self.jobs):
                self._derived[compute] = compute(self)
        return self._derived[compute]

    def adopt(self, settings: Settings) -> None:
        """Go on under other settings. Episodes that are pooled stay so, and a new learner learns them anew."""
        if settings == self.settings:
            return
        columns = self.columns.rechosen(settings.columns, settings.exclude, settings.categorical, settings.unit)
        algorithm = self.algorithm
        if algorithm:
            parts = [Part(episodes, sample.within(settings.max_rows)) for episodes, sample in algorithm.parts]
            kept: list[Network | None] = [None] * len(parts)
            is_same_learner = (settings.learner, settings.knowledge) == (self.settings.learner, self.settings.knowledge)
            if isinstance(algorithm, Loop) and settings.is_joint:
                parts = list(by_episode(parts))
            elif isinstance(algorithm, Loop) and is_same_learner and not settings.relearn:
                kept = [model.kept for model in algorithm.models]
            algorithm = resumed(settings, columns, parts, kept)
        self.settings, self.columns, self.algorithm, self._derived = settings, columns, algorithm, {}

    def __getstate__(self) -> dict[str, Any]:
        """A copy works its answers out anew."""
        algorithm = self.algorithm and replace(self.algorithm)
        return vars(self) | {"algorithm": algorithm, "_derived": {}}


def resumed(settings: Settings, columns: Columns, parts: list[Part], kept: list[Network | None]) -> Joint | Loop:
    """`kept` are the loop's standing networks."""
    algorithm = _begun(settings, columns)
    if isinstance(algorithm, Joint):
        return replace(algorithm, parts=tuple(parts))
    return replace(algorithm, models=tuple(Model(*part, algorithm.learner, own) for part, own in zip(parts, kept)))


def _begun(settings: Settings, columns: Columns) -> Joint | Loop:
    categories = [j for j, name in enumerate(columns.variables) if name in columns.levels]
    return settings.algorithm(columns.variables, categories)
