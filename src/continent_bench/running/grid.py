"""From a config to its runs, in batches, each with the stamp of what decides it.

A study is one entry under `experiment`, and has a point for each combination of its swept values. A point goes by its
folder's name, which is the study's own if nothing is swept.
"""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

from continent_bench.running import stamps
from continent_bench.running.code import Code
from continent_bench.running.points import points
from continent_bench.running.stamps import Stamp
from continent_bench.settings import registry
from continent_bench.settings.schema import Config, Experiment
from continent_bench.sources.downloads import catalogue
from continent_bench.sources.known import needed_files, runs
from continent_bench.sources.source import Run
from continent_bench.streams.batches import batch_name, seed_range


class Job(NamedTuple):
    """All runs of one method on a batch of seeds of one point."""

    point: str
    method: str
    seeds: str


class Grid:
    def __init__(self, config: Config) -> None:
        self.config = config
        every_point = [point for study, design in config.experiment.items() for point in points(study, design)]
        self.points = {point.folder: point for point in every_point}
        self.runs = {name: _runs_by_seed(point.design) for name, point in self.points.items()}
        # Snakemake asks for these once per job.
        self.method_code = cache(self._method_code)
        self.data_code = cache(self._data_code)
        self.method_stamp = cache(self._method_stamp)
        self.data_stamp = cache(self._data_stamp)

    def batches(self, point: str, name: str, most_seeds: int | None = None) -> list[str]:
        """The method's batches at this point. `max_runs` is rounded up to whole ones."""
        method = self.config.method[name]
        seeds = range(len(self.runs[point]))[: method.max_seeds][: method.seeds_in.get(self.points[point].study)]
        seeds = seeds[:most_seeds]
        per_job = self.points[point].design.seeds_per_job
        first_seeds = seeds[: self._seeds_wanted(point, name) : per_job]
        return [batch_name(seeds[first : first + per_job]) for first in first_seeds]

    def _seeds_wanted(self, point: str, name: str) -> int:
        method = self.config.method[name]
        design = self.points[point].design
        if design.task not in method.tasks:
            return 0
        if method.experiments is not None and self.points[point].study not in method.experiments:
            return 0
        if design.change == "networks" and not (method.contexts or method.everywhere):
            return 0
        if method.max_d and min(design.sizes) > method.max_d:
            return 0
        available = len(self.runs[point])
        if not method.max_runs:
            return available
        runs_per_seed_and_size = max(1, len(self.runs[point][0]) // len(design.sizes))  # `max_runs` is per graph size
        return min(available, math.ceil(method.max_runs / runs_per_seed_and_size))

    def runs_of(self, job: Job) -> list[Run]:
        return [run for seed in seed_range(job.seeds) for run in self.runs[job.point][seed]]

    def public_files(self, point: str, seeds: str | None = None) -> list[str]:
        """Those that the point reads, or that a batch of its seeds does."""
        design = self.points[point].design
        wanted = seed_range(seeds) if seeds else range(len(self.runs[point]))
        return sorted({name for seed in wanted for run in self.runs[point][seed] for name in needed_files(design, run)})

    def method_file(self, name: str) -> Path:
        return registry.methods(self.config.method_folder)[self.config.method[name].module]

    def has_setting(self, name: str, setting: str) -> bool:
        """A Python method declares it as an argument, and a rule's entry in the config sets it to true."""
        file = self.method_file(name)
        if file.suffix == ".py":
            return setting in registry.settings(file)
        return self.config.method[name].settings.get(setting) is True

    def is_watched(self, design: Experiment, name: str, seed: int) -> bool:
        is_asked_for = design.watched_seeds is None or seed < design.watched_seeds
        return is_asked_for or not self.has_setting(name, "every_episode")

    def stamp(self, point: str, name: str, seed: int) -> Stamp:
        is_watched = self.is_watched(self.points[point].design, name, seed)
        return Stamp(self.method_stamp(name), self.data_stamp(point, seed), is_watched)

    def data_stamps(self, point: str, seeds: str) -> list[str]:
        return [self.data_stamp(point, seed) for seed in seed_range(seeds)]

    def _method_code(self, name: str) -> Code:
        return stamps.method_code(self.method_file(name))

    def _data_code(self, point: str) -> Code:
        return stamps.data_code(self.points[point].design)

    def _method_stamp(self, name: str) -> str:
        return stamps.combined(self.method_code(name).hash, stamps.method_settings(self.config.method[name]))

    def _data_stamp(self, point: str, seed: int) -> str:
        checksums = [catalogue()[name].checksum for name in self.public_files(point, f"{seed}-{seed}")]
        return stamps.combined(self.data_code(point).hash, stamps.data_settings(self.points[point].design), checksums)


def _runs_by_seed(design: Experiment) -> list[list[Run]]:
    """Without the last seeds, if the source has run out of files for them."""
    by_seed = [runs(design, seed) for seed in range(design.seeds)]
    return [seed_runs for seed_runs in by_seed if seed_runs]
