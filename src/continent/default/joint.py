"""The default's state: a bounded sample of each episode's rows. All else is found from those, when it is asked for."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from continent.core.network import Array
from continent.data.episodes import MIN_ROWS
from continent.data.panel import fair_share
from continent.data.sample import Part, Sample
from continent.data.stamps import Stamps
from continent.default.findings import JointFindings, Options, Searched
from continent.model.constants import EPISODE_ROWS, FEWEST_POOLED


@dataclass(frozen=True, eq=False)
class Joint:
    options: Options
    max_rows: int | None
    max_models: int | None
    parts: tuple[Part, ...] = ()
    pooled_to: int = 0  # how many parts the last pooling left
    searched: Searched | None = None  # from a saved model

    @cached_property
    def findings(self) -> JointFindings:
        parts = [Part.pooled(self.parts)] if _are_units(self.parts) else self.parts
        episodes, samples = [part.episodes for part in parts], [part.sample for part in parts]
        return JointFindings(episodes, samples, self.options, self.searched)

    def known_search(self) -> Searched | None:
        return self.findings.searched if "findings" in vars(self) else self.searched

    def with_episode(self, rows: Array, index: int, stamps: Stamps | None) -> "Joint":
        before = self._pooled() if self._is_crowded() else self
        parts = (*before.parts, Part((index,), Sample.in_runs(rows, index, self.max_rows, stamps)))
        return replace(before, parts=self._within_budget(parts), searched=None)

    def _is_crowded(self) -> bool:
        """Do the parts need more rows than there is room for? If pooling did not help, it waits for twice as many."""
        needed = sum(min(len(part.sample.rows), EPISODE_ROWS) for part in self.parts)
        enough_parts = len(self.parts) >= max(2 * self.pooled_to, FEWEST_POOLED)
        return bool(self.max_rows) and needed > (self.max_rows or 0) and enough_parts

    def _pooled(self) -> "Joint":
        """Parts that share every mechanism, and what they were selected on, become one for good."""
        findings, alike = self.findings, defaultdict(list)
        for part in self.parts:
            k = int(findings.parts[part.episodes[0]])
            alike[findings.networks[k], findings.changes[k].tobytes(), findings.evidence(k).selected_on].append(part)
        parts = tuple(Part.pooled(own) for own in alike.values())
        return replace(self, parts=parts, pooled_to=len(parts))

    def _within_budget(self, parts: tuple[Part, ...]) -> tuple[Part, ...]:
        """The parts share `max_rows` fairly. Once they are many, they take up to `max_models` times that in all."""
        if not self.max_rows:
            return parts
        sizes = np.array([len(part.sample.rows) for part in parts])
        room = fair_share(sizes, self.max_rows * self.max_models) if self.max_models else EPISODE_ROWS
        share = max(fair_share(sizes, self.max_rows), min(EPISODE_ROWS, room), MIN_ROWS)
        return tuple(
            part if size <= share else Part(part.episodes, part.sample.within(share))
            for part, size in zip(parts, sizes)
        )


def _are_units(parts: tuple[Part, ...]) -> bool:
    """Is each episode one unit, and each unit one episode? They are then one panel, and no batches to compare."""
    if not all(part.sample.stamps for part in parts):
        return False
    origins = np.concatenate([part.sample.origins for part in parts])
    units = np.concatenate([part.sample.stamped.units for part in parts])
    pairs = np.unique(np.column_stack([origins, units]), axis=0)
    return bool(units.all()) and len(pairs) == len(np.unique(origins)) == len(np.unique(units))


def by_episode(parts: list[Part]) -> tuple[Part, ...]:
    """Take apart what the paper's loop has pooled. A part that kept too few rows of some episode stays whole."""
    singles = []
    for episodes, sample in parts:
        counts = np.bincount(sample.origins, minlength=max(episodes) + 1)[list(episodes)]
        if len(episodes) == 1 or counts.min() < MIN_ROWS:
            singles.append(Part(episodes, sample))
        else:
            singles += [Part((k,), sample.of_episode(k)) for k in episodes]
    return tuple(sorted(singles, key=lambda part: part.episodes[0]))
