"""From a config to jobs: which seeds each experiment and method has, and what each job depends on."""

import json
import math
import sys
from dataclasses import asdict
from pathlib import Path

from continent_bench.running.fingerprints import digest
from continent_bench.settings import registry
from continent_bench.settings.schema import Config, Experiment
from continent_bench.sources.downloads import locate
from continent_bench.sources.known import needed_files, runs, source_of
from continent_bench.sources.source import Run
from continent_bench.streams.batches import batch_name

MODULE = [sys.executable, "-m"]
SEEDLESS = {"title", "figure", "seeds", "seeds_per_job"}  # the keys of an experiment that do not change a seed's data
NO_NAME = "(?!)"  # a pattern that matches nothing
SPARE_MINUTES = 5  # for a job to start, import its method and write its result


class Plan:
    """A study is one entry under `experiment`. A job holds all the runs of a few seeds of one study."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.runs = {study: _runs_by_seed(design) for study, design in config.experiment.items()}
        self._digests: dict[str, str] = {}

    # Which jobs there are

    def files(self, study: str) -> list[str]:
        """The public files that the study reads."""
        design = self.config.experiment[study]
        names = set()
        for seed_runs in self.runs[study]:
            for run in seed_runs:
                names.update(needed_files(design, run))
        return sorted(names)

    def studies(self) -> list[str]:
        """The studies whose data is at hand."""
        return [study for study in self.runs if all(map(locate, self.files(study)))]

    def batches(self, study: str, name: str) -> list[str]:
        """The method's jobs in this study. `max_runs` is rounded up to whole jobs."""
        seeds = range(len(self.runs[study]))
        per_job = self.config.experiment[study].seeds_per_job
        first_seeds = range(0, self._seeds_wanted(study, name), per_job)
        return [batch_name(seeds[first : first + per_job]) for first in first_seeds]

    def _seeds_wanted(self, study: str, name: str) -> int:
        method = self.config.method[name]
        design = self.config.experiment[study]
        if method.experiments is not None and study not in method.experiments:
            return 0
        if design.change == "networks" and not (method.contexts or method.everywhere):
            return 0
        available = len(self.runs[study])
        if not method.max_runs:
            return available
        runs_per_seed_and_size = len(self.runs[study][0]) // len(design.sizes)  # `max_runs` is per graph size
        return min(available, math.ceil(method.max_runs / runs_per_seed_and_size))

    def metrics(self) -> list[str]:
        """The last file of every job."""
        files = []
        for study in self.studies():
            for method in self.config.method:
                files += [f"metrics/{method}/{study}/{seeds}.json" for seeds in self.batches(study, method)]
        return files

    # Which rule serves a method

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

    # What a job is given

    def design(self, study: str) -> str:
        design = asdict(self.config.experiment[study])
        return json.dumps({key: value for key, value in design.items() if key not in SEEDLESS})

    def own_data(self, study: str) -> str:
        """A hash of the user's files, so that editing one reruns its jobs."""
        if study not in self._digests:
            design = self.config.experiment[study]
            files = source_of(design).own_files(design)
            self._digests[study] = " ".join(digest(Path(file).read_bytes()) for file in files)
        return self._digests[study]

    def settings(self, name: str) -> str:
        return json.dumps(self.config.method[name].settings, sort_keys=True)

    def limits(self, name: str) -> str:
        method = self.config.method[name]
        return json.dumps({"timeout": method.timeout, "memory_mb": method.memory_mb, "max_d": method.max_d})

    def minutes(self, study: str, name: str) -> int:
        """Long enough for every run of a job to reach its timeout."""
        runs_per_job = len(self.runs[study][0]) * self.config.experiment[study].seeds_per_job
        seconds = runs_per_job * self.config.method[name].timeout
        return SPARE_MINUTES + int(seconds / 60)

    def record(self) -> str:
        """The config as results carry it."""
        config = asdict(self.config)
        kept = {key: config[key] for key in ("note", "experiment", "method")}
        return json.dumps(kept | {"studies": self.studies()})


def _runs_by_seed(design: Experiment) -> list[list[Run]]:
    """Without the last seeds, if the source has run out of files for them."""
    by_seed = [runs(design, seed) for seed in range(design.seeds)]
    return [seed_runs for seed_runs in by_seed if seed_runs]
