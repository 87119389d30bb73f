"""From a config to jobs: which of them there are, and what decides their results.

A study is one entry under `experiment`, and has a point for each combination of its swept values. In the paths of the
jobs and in the methods below, a point goes by its folder's name, which is the study's own if nothing is swept.
"""

import json
import math
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache, cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple

from continent_bench.running import stamps
from continent_bench.running.points import points
from continent_bench.running.published import Published
from continent_bench.settings import plugins, registry
from continent_bench.settings.errors import require, require_among
from continent_bench.settings.schema import Config, Experiment
from continent_bench.sources.downloads import OZONE, locate
from continent_bench.sources.known import needed_files, runs
from continent_bench.sources.source import Run
from continent_bench.streams.batches import batch_name, seed_range

MODULE = [sys.executable, "-m"]
NO_NAME = "(?!)"  # a pattern that matches nothing


class Job(NamedTuple):
    point: str
    method: str
    seeds: str


class Plan:
    """A job holds all the runs of one method on a few seeds of one point. Its files lie in `out`.

    Runs that the snapshot `published` holds need no job. With `retry`, failed runs do not count as held. The
    runs of the `trusted` methods count even if their code has changed since.
    """

    def __init__(
        self,
        config: Config,
        out: Path = Path(),
        published: Path | None = None,
        retry: bool = False,
        trusted: Sequence[str] = (),
    ) -> None:
        require(published or not trusted, "--trust", "a snapshot to take the runs from, given by --from", "none")
        require_among("--trust", trusted, config.method)
        self.config, self.out, self.retry, self.trusted = config, out, retry, trusted
        self.published = Published(published)
        every_point = [point for study, design in config.experiment.items() for point in points(study, design)]
        self.points = {point.folder: point for point in every_point}
        self.runs = {name: _runs_by_seed(point.design) for name, point in self.points.items()}
        # Snakemake asks for these once per job.
        self.data_stamp = cache(self._data_stamp)
        self.method_stamp = cache(self._method_stamp)
        self.stamps = cache(self._stamps)
        self.scores_stamp = cache(self._scores_stamp)
        self.to_run = cache(self._to_run)
        self.has_data = cache(self._has_data)

    # Which jobs there are

    def files(self, point: str, seeds: str | None = None) -> list[str]:
        """The public files that the point reads, or that a batch of its seeds does."""
        design = self.points[point].design
        wanted = seed_range(seeds) if seeds else range(len(self.runs[point]))
        return sorted({name for seed in wanted for run in self.runs[point][seed] for name in needed_files(design, run)})

    def _has_data(self, point: str) -> bool:
        return all(map(locate, self.files(point)))

    def batches(self, point: str, name: str) -> list[str]:
        """The method's jobs at this point."""
        return self._batches(point, name, self._seeds_allowed(point, name))

    def _batches(self, point: str, name: str, allowed: int | None) -> list[str]:
        """`max_runs` is rounded up to whole jobs."""
        seeds = range(len(self.runs[point]))[: self.config.method[name].max_seeds][:allowed]
        per_job = self.points[point].design.seeds_per_job
        first_seeds = seeds[: self._seeds_wanted(point, name) : per_job]
        return [batch_name(seeds[first : first + per_job]) for first in first_seeds]

    def _seeds_allowed(self, point: str, name: str) -> int | None:
        """For a method that is `stored_only`: how many of the first seeds the snapshot holds."""
        is_added = self.points[point].study in self.config.add_experiments
        if not self.published.index or name not in self.config.stored_only or is_added:
            return None
        entry = self.published.entry(point, name)
        return next(seed for seed in count() if str(seed) not in entry["seeds"]) if entry else 0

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

    def _to_run(self, point: str, name: str) -> list[str]:
        """The batches that need a job, as the snapshot does not hold them."""
        return [seeds for seeds in self.batches(point, name) if not self._is_published(point, name, seeds)]

    def _is_published(self, point: str, name: str, seeds: str) -> bool:
        """A job that has already run here goes before the snapshot, as it may have been a retry."""
        entry = self.published.entry(point, name)
        if not entry or self.output(Job(point, name, seeds)).exists():
            return False
        failed = entry["failed"] if self.retry else []
        method = entry["method"] if name in self.trusted else self.method_stamp(name)
        wanted = {seed: self._stamp_with(method, point, name, seed) for seed in seed_range(seeds)}
        return all(entry["seeds"].get(str(seed)) == stamp and seed not in failed for seed, stamp in wanted.items())

    def pairs(self) -> list[tuple[str, str]]:
        """Each point and method that will have results: its data is at hand, or its runs are published."""
        wanted = [(point, name) for point in self.points for name in self.config.method if self.batches(point, name)]
        return [(point, name) for point, name in wanted if self.has_data(point) or not self.to_run(point, name)]

    def jobs(self) -> list[Job]:
        """All batches of those pairs, published or not."""
        return [Job(point, name, seeds) for point, name in self.pairs() for seeds in self.batches(point, name)]

    def runs_of(self, job: Job) -> list[Run]:
        return [run for seed in seed_range(job.seeds) for run in self.runs[job.point][seed]]

    def output(self, job: Job) -> Path:
        return self.out / f"graphs/{job.method}/{job.point}/{job.seeds}.json"

    def is_published(self, job: Job) -> bool:
        return job.seeds not in self.to_run(job.point, job.method)

    def has_finished(self, job: Job) -> bool:
        """Whether its output is there, and was made from the present code and data."""
        try:
            results = json.loads(self.output(job).read_text())
        except FileNotFoundError:  # Snakemake may delete it at any moment, to make it again
            return False
        wanted = [self.stamp(job.point, job.method, run.seed) for run in self.runs_of(job)]
        return [result.get("stamp") for result in results] == wanted

    def studies(self) -> list[str]:
        return list(dict.fromkeys(self.points[point].study for point, _ in self.pairs()))

    def metrics(self) -> list[str]:
        """The file of scores of each of those pairs."""
        return [self.metrics_file(point, name) for point, name in self.pairs()]

    def metrics_file(self, point: str, name: str) -> str:
        folder = "metrics/published" if self.is_scored(point, name) else "metrics"
        return str(self.out / folder / name / f"{point}.json")

    def scored_pairs(self) -> list[tuple[str, str]]:
        return [pair for pair in self.pairs() if self.is_scored(*pair)]

    def is_scored(self, point: str, name: str) -> bool:
        """Whether the snapshot's tables hold the scores of just these runs, under the present metrics."""
        entry = self.published.entry(point, name) or {}
        return not self.to_run(point, name) and entry.get("scores") == self.scores_stamp(point, name)

    def outdated(self) -> list[str]:
        """A sentence for each method whose published runs cannot be taken as they stand."""
        studies: dict[tuple[str, str], list[str]] = defaultdict(list)
        for point, name in self.pairs():
            entry = self.published.entry(point, name)
            if not entry:
                continue
            now, study = self.stamps(point, name), self.points[point].study
            if entry["method"] != self.method_stamp(name):
                studies[name, "its code or its settings have"].append(study)
            elif any(now.get(seed, stamp) != stamp for seed, stamp in entry["seeds"].items()):
                studies[name, "the code or the settings of its data have"].append(study)
        notices = []
        for (name, what), where in studies.items():
            reuse = "is reused only if its method and its rows turn out to be the same"
            if name in self.trusted:
                reuse = "is reused on trust, if its rows are the same"
            places = ", ".join(dict.fromkeys(where))
            notices.append(f"{name}: {what} changed since the snapshot, in {places}. A published run {reuse}.")
        return notices

    def held_back(self) -> list[str]:
        """A sentence on the methods that `stored_only` keeps from some of their runs, if there are any."""
        names = [
            name
            for name in self.config.method
            if any(self.batches(point, name) != self._batches(point, name, None) for point in self.points)
        ]
        notice = f"The snapshot lacks some runs of {', '.join(names)}. They are left out; stored_only=[] makes them."
        return [notice] if names else []

    def idle(self) -> list[str]:
        """A sentence for each method whose own list of experiments, or of tasks, has none that is to run."""
        asked = sorted({design.task for design in self.config.experiment.values()})
        unasked = [name for name, method in self.config.method.items() if not set(method.tasks) & set(asked)]
        notice = f"These experiments ask for {' and '.join(asked)}, which the `tasks` of {', '.join(unasked)} lack."
        return [notice] * bool(unasked) + [
            f"{name} runs on none of these experiments; method.{name}.experiments=null lets it."
            for name, method in self.config.method.items()
            if method.experiments is not None and not set(method.experiments) & set(self.config.experiment)
        ]

    # Which rule serves a point or a method

    def made_by(self, job: str) -> str:
        """A pattern for the points whose data this module of streams/ makes."""
        return "|".join(name for name, point in self.points.items() if stamps.data_job(point.design) == job) or NO_NAME

    def method_file(self, name: str) -> Path:
        files = registry.methods(self.config.method_folder)
        return files[self.config.method[name].module]

    def rule_files(self) -> list[Path]:
        files = {self.method_file(name) for name in self.config.method}
        return sorted(file for file in files if file.suffix == ".smk")

    def names(self, rule: str | None = None) -> str:
        """A pattern for the methods that this rule serves; by default, for the Python methods."""
        served = [name for name in self.config.method if self._own_rule(name) == rule]
        return "|".join(served) or NO_NAME

    def _own_rule(self, name: str) -> str | None:
        file = self.method_file(name)
        return file.stem if file.suffix == ".smk" else None

    # What decides a job's result

    def _data_stamp(self, point: str, seeds: str) -> str:
        return stamps.data_stamp(self.points[point].design, self.files(point, seeds))

    def _method_stamp(self, name: str) -> str:
        return stamps.method_stamp(self.config.method[name], self.method_file(name))

    def _stamps(self, point: str, name: str) -> dict[str, str]:
        """By seed, as text: the stamp of the method's runs on it."""
        seeds = [seed for batch in self.batches(point, name) for seed in seed_range(batch)]
        return {str(seed): self.stamp(point, name, seed) for seed in seeds}

    def stamp(self, point: str, name: str, seed: int) -> str:
        return self._stamp_with(self.method_stamp(name), point, name, seed)

    def _stamp_with(self, method_stamp: str, point: str, name: str, seed: int) -> str:
        data = self.data_stamp(point, f"{seed}-{seed}")
        return stamps.combined(method_stamp, data, self.is_watched(point, name, seed))

    def _scores_stamp(self, point: str, name: str) -> str:
        return stamps.combined(self.metrics_stamp, self.stamps(point, name), self.columns(point, name))

    @cached_property
    def metrics_stamp(self) -> str:
        return stamps.metrics_stamp(self.config.plugin_folder)

    def is_watched(self, point: str, name: str, seed: int) -> bool:
        watched_seeds = self.points[point].design.watched_seeds
        return watched_seeds is None or seed < watched_seeds or not self.has_setting(name, "every_episode")

    def has_setting(self, name: str, setting: str) -> bool:
        """A Python method declares it as an argument, and a rule's entry in the config sets it to true."""
        file = self.method_file(name)
        if file.suffix == ".py":
            return setting in registry.settings(file)
        return self.config.method[name].settings.get(setting) is True

    # What a job is given

    def settings(self, name: str) -> str:
        return json.dumps(self.config.method[name].settings, sort_keys=True)

    def columns(self, point: str, name: str) -> dict[str, object]:
        """The cells that all of this pair's rows share."""
        own = self.points[point]
        swept = {f"settings.{key}": value for key, [value] in self.config.method[name].sweep.items()}
        return own.values | {"study": own.study, "point": own.label, "method": name} | swept

    def parts(self, point: str, name: str) -> list[tuple[str, str, str]]:
        """For each of a method's batches: its seeds, the file with its graphs, and the file with their truth."""
        return [(seeds, *self.files_of(Job(point, name, seeds))) for seeds in self.batches(point, name)]

    def files_of(self, job: Job) -> tuple[str, str]:
        if self.is_published(job):
            return str(self.published.graphs(job.point, job.method)), str(self.published.truth(job.point))
        return str(self.output(job)), str(self.out / f"truth/{job.point}/{job.seeds}.json")

    def record(self) -> str:
        """The config as results carry it."""
        config = asdict(self.config)
        kept = {key: config[key] for key in ("note", "focus", "lead_metric", "draw_metrics", "experiment", "method")}
        kept["lower_is_better"] = plugins.marked("metrics", "LOWER_IS_BETTER", self.config.plugin_folder)
        metrics = plugins.descriptions("metrics", self.config.plugin_folder)
        return json.dumps(kept | {"studies": self.studies(), "metrics": metrics, "ozone": bool(locate(OZONE))})


def _runs_by_seed(design: Experiment) -> list[list[Run]]:
    """Without the last seeds, if the source has run out of files for them."""
    by_seed = [runs(design, seed) for seed in range(design.seeds)]
    return [seed_runs for seed_runs in by_seed if seed_runs]
