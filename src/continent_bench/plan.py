"""From a config to jobs: which seeds each experiment and method has, and what each job depends on."""

import hashlib
import json
import sys
from dataclasses import asdict
from glob import glob
from pathlib import Path

from continent_bench import registry
from continent_bench.downloads import locate
from continent_bench.schema import Config
from continent_bench.sources import needed_files, runs

MODULE = [sys.executable, "-m"]
SEEDLESS = {"title", "figure", "seeds", "seeds_per_job"}  # the keys of an experiment that do not change a seed's data


class Plan:
    """A study is one entry under `experiment`. A job holds all the runs of a few seeds of one study."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self._digests: dict[str, str] = {}
        self.runs = {
            study: [batch for seed in range(design.seeds) if (batch := runs(design, seed))]
            for study, design in config.experiment.items()
        }

    def files(self, study: str) -> list[str]:
        design = self.config.experiment[study]
        return sorted({name for batch in self.runs[study] for run in batch for name in needed_files(design, run)})

    def studies(self) -> list[str]:
        """The studies whose data is at hand."""
        return [study for study in self.runs if all(map(locate, self.files(study)))]

    def batches(self, study: str, name: str) -> list[str]:
        """The method's jobs in this study. `max_runs` is per graph size, and is rounded up to whole jobs."""
        method, design, seeds = self.config.method[name], self.config.experiment[study], self.runs[study]
        if method.experiments is not None and study not in method.experiments:
            return []
        if design.change == "networks" and not method.contexts:
            return []
        per_size = len(seeds[0]) // len(design.sizes)
        wanted = min(len(seeds), -(-method.max_runs // per_size)) if method.max_runs else len(seeds)
        step = design.seeds_per_job
        return [f"{first}-{min(first + step, len(seeds)) - 1}" for first in range(0, wanted, step)]

    def metrics(self) -> list[str]:
        return [
            f"metrics/{method}/{study}/{seeds}.json"
            for study in self.studies()
            for method in self.config.method
            for seeds in self.batches(study, method)
        ]

    def design(self, study: str) -> str:
        return json.dumps({k: v for k, v in asdict(self.config.experiment[study]).items() if k not in SEEDLESS})

    def method_file(self, name: str) -> Path:
        return registry.methods(self.config.method_folder)[self.config.method[name].module]

    def rule_files(self) -> list[Path]:
        return sorted({file for name in self.config.method if (file := self.method_file(name)).suffix == ".smk"})

    def names(self, rule: str | None = None) -> str:
        """A pattern for the methods that this rule serves; by default, for the Python methods."""
        files = {name: self.method_file(name) for name in self.config.method}
        served = [name for name, file in files.items() if (file.stem if file.suffix == ".smk" else None) == rule]
        return "|".join(served) or "(?!)"

    def own_data(self, study: str) -> str:
        """A hash of the user's files, so that editing one reruns its jobs."""
        if study not in self._digests:
            design = self.config.experiment[study]
            files = [*sorted(glob(design.path)), design.truth] if design.source == "files" else []
            self._digests[study] = " ".join(hashlib.sha256(Path(file).read_bytes()).hexdigest()[:16] for file in files)
        return self._digests[study]

    def settings(self, name: str) -> str:
        return json.dumps(self.config.method[name].settings, sort_keys=True)

    def limits(self, name: str) -> str:
        method = self.config.method[name]
        return json.dumps({"timeout": method.timeout, "memory_mb": method.memory_mb, "max_d": method.max_d})

    def minutes(self, study: str, name: str) -> int:
        """Long enough for every run of a job to reach its timeout."""
        count = len(self.runs[study][0]) * self.config.experiment[study].seeds_per_job
        return 5 + int(count * self.config.method[name].timeout / 60)

    def record(self) -> str:
        """The config as results carry it."""
        keep = asdict(self.config)
        return json.dumps({key: keep[key] for key in ("note", "experiment", "method")} | {"studies": self.studies()})


def code(module: str) -> str:
    """The fingerprint of one of the workflow's own modules, so that editing it reruns its jobs."""
    return registry.fingerprint(registry.PACKAGE / module, "continent_bench")
