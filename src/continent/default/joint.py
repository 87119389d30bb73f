"""The default's state: each episode's rows, up to a budget. All else is found from those, when it is asked for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from continent.core.tuning import TUNING
from continent.data.episodes import MIN_ROWS
from continent.data.panel import fair_share
from continent.data.sample import Part
from continent.default.findings import JointFindings, Options, Searched

BYTES_PER_ROW = 16_000  # the budget, for each of `max_rows`: twice what a row of the most variables takes
STAMP_BYTES = 49  # of a row, beside its values: its key, episode, place, time, unit, run and sorting
ROOM = 0.9  # of the budget is filled after a thinning, so that the next episode does not need another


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
        """The search works on a sample of the rows."""
        share = self._searched_share(self.parts)
        kept, sampled = self.parts, _thinned(self.parts, share)
        if _are_units(sampled):
            kept, sampled = (Part.pooled(kept),), (Part.pooled(sampled),)
        samples = [part.sample for part in sampled]
        return JointFindings(kept, samples, self.options, self.searched)

    def known_search(self) -> Searched | None:
        return self.findings.searched if "findings" in vars(self) else self.searched

    def most_rows(self, part: Part) -> float:
        """That the budget holds, of rows like these."""
        sample = part.sample
        row_bytes = STAMP_BYTES + sample.rows[0].nbytes + sample.stamped.groups[0].nbytes
        return self.max_rows * BYTES_PER_ROW // row_bytes if self.max_rows else np.inf

    def with_episodes(self, episodes: Iterable[Part]) -> "Joint":
        """One after another, so it does not matter how they are spread over calls."""
        joint, parts = self, list(self.parts)
        sizes = [len(part.sample.rows) for part in parts]
        for episode in episodes:
            if joint._is_crowded(sizes):
                joint = replace(joint, parts=tuple(parts), searched=None)._pooled()
                parts, sizes = list(joint.parts), [len(part.sample.rows) for part in joint.parts]
            parts.append(episode)
            sizes.append(len(episode.sample.rows))
            if sum(sizes) > (most := self.most_rows(episode)):
                share = max(fair_share(np.array(sizes), int(ROOM * most)), MIN_ROWS)
                parts, sizes = list(_thinned(parts, share)), [min(size, share) for size in sizes]
        return replace(joint, parts=tuple(parts), searched=None)

    def _is_crowded(self, sizes: list[int]) -> bool:
        """Do the parts need more rows than the search has? If pooling did not help, it waits for twice as many."""
        if not self.max_rows or len(sizes) < max(2 * self.pooled_to, TUNING.fewest_pooled):
            return False
        return bool(np.minimum(sizes, TUNING.episode_rows).sum() > self.max_rows)

    def _pooled(self) -> "Joint":
        """Parts that share every mechanism, and what they were selected on, become one for good."""
        marks, alike = self.findings.marks(), defaultdict(list)
        for k, part in enumerate(self.parts):
            alike[marks[k if len(marks) > 1 else 0]].append(part)
        parts = tuple(Part.pooled(own) for own in alike.values())
        return replace(self, parts=parts, pooled_to=len(parts))

    def _searched_share(self, parts: Sequence[Part]) -> int:
        """The parts share `max_rows` fairly. Once they are many, they take up to `max_models` times that in all."""
        sizes = np.array([len(part.sample.rows) for part in parts])
        if not self.max_rows:
            return int(sizes.max())
        room = fair_share(sizes, self.max_rows * self.max_models) if self.max_models else TUNING.episode_rows
        return min(max(fair_share(sizes, self.max_rows), min(TUNING.episode_rows, room), MIN_ROWS), self.max_rows)


def _thinned(parts: Sequence[Part], share: int) -> tuple[Part, ...]:
    return tuple(
        part if len(part.sample.rows) <= share else part._replace(sample=part.sample.within(share)) for part in parts
    )


def _are_units(parts: tuple[Part, ...]) -> bool:
    """Is each episode one unit, and each unit one episode? They are then one panel, and no batches to compare."""
    if not all(part.sample.stamped.units.all() for part in parts):
        return False
    origins = np.concatenate([part.sample.origins for part in parts])
    units = np.concatenate([part.sample.stamped.units for part in parts])
    pairs = np.unique(np.column_stack([origins, units]), axis=0)
    return len(pairs) == len(np.unique(origins)) == len(np.unique(units))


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
