"""Which runs of a grid need a job, which a snapshot holds, and where the files of either lie."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import count
from pathlib import Path

from continent_bench.running import stamps
from continent_bench.running.code import Code
from continent_bench.running.files import read
from continent_bench.running.grid import Grid, Job
from continent_bench.running.published import Published
from continent_bench.running.stamps import Stamp
from continent_bench.settings.errors import require, require_among
from continent_bench.settings.paths import PACKAGE, ROOT
from continent_bench.settings.schema import Config, Experiment, Method
from continent_bench.sources.downloads import locate
from continent_bench.streams.batches import seed_range

Pair = tuple[str, str]  # a point and a method

MENDED_SINCE_FORMAT_1 = {"sachs"}  # these sources give other rows under the same settings
NO_NAME = "(?!)"  # a pattern that matches nothing


class Plan(Grid):
    """The jobs' files lie in `out`. Runs that the snapshot `published` holds need no job.

    With `retry`, failed runs do not count as held. Those of the `trusted` methods count even if the method has changed.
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
        super().__init__(config)
        self.out, self.retry, self.trusted = out, retry, trusted
        self.published = Published(published)
        self.stored_stamps = cache(self._stored_stamps)
        self.jobs_of = cache(self._jobs_of)
        self.to_run = cache(self._to_run)
        self.has_data = cache(self._has_data)

    # Which jobs there are

    @cached_property
    def pairs(self) -> list[Pair]:
        """Each point and method that will have results: its data is at hand, or its runs are published."""
        wanted = [(point, name) for point in self.points for name in self.config.method if self.jobs_of(point, name)]
        return [(point, name) for point, name in wanted if self.has_data(point) or not self.to_run(point, name)]

    def jobs(self) -> list[Job]:
        """Of those pairs, published or not."""
        return [job for pair in self.pairs for job in self.jobs_of(*pair)]

    def _jobs_of(self, point: str, name: str) -> list[Job]:
        """A method that is `stored_only` keeps to the first seeds that the snapshot holds."""
        is_added = self.points[point].study in self.config.add_experiments
        is_held_back = self.published.index and name in self.config.stored_only and not is_added
        stored = self.stored_stamps(point, name)
        most_seeds = next(seed for seed in count() if seed not in stored) if is_held_back else None
        return [Job(point, name, seeds) for seeds in self.batches(point, name, most_seeds)]

    def _to_run(self, point: str, name: str) -> list[Job]:
        return [job for job in self.jobs_of(point, name) if not self._is_published(job)]

    def _has_data(self, point: str) -> bool:
        return all(map(locate, self.public_files(point)))

    def seeds(self, point: str, name: str) -> list[int]:
        return [seed for job in self.jobs_of(point, name) for seed in seed_range(job.seeds)]

    def names(self, rule: str | None = None) -> str:
        """A pattern for the methods that this rule serves; by default, for the Python methods."""
        files = {name: self.method_file(name) for name in self.config.method}
        served = [name for name, file in files.items() if (file.stem if file.suffix == ".smk" else None) == rule]
        return "|".join(served) or NO_NAME

    def rule_files(self) -> list[Path]:
        return sorted({file for file in map(self.method_file, self.config.method) if file.suffix == ".smk"})

    # What the snapshot holds

    def _is_published(self, job: Job) -> bool:
        """A published failure gives way to a retry, which may be this command's or an earlier one's."""
        seeds, stored = seed_range(job.seeds), self.stored_stamps(job.point, job.method)
        has_failed = set(seeds) & set(self.published.entry(job.point, job.method)["failed"])
        if has_failed and (self.retry or self.output(job).exists()):
            return False
        return all(seed in stored and stored[seed] == self.stamp(job.point, job.method, seed) for seed in seeds)

    def may_reuse(self, job: Job) -> bool:
        """Whether the snapshot has runs of this job that differ at most in their data's stamp. Their rows decide."""
        stored = self.stored_stamps(job.point, job.method)
        wanted = {seed: self.stamp(job.point, job.method, seed) for seed in seed_range(job.seeds) if seed in stored}
        return bool(wanted) and all(stored[seed]._replace(data=own.data) == own for seed, own in wanted.items())

    def _stored_stamps(self, point: str, name: str) -> dict[int, Stamp]:
        seeds = self.published.entry(point, name)["seeds"]
        if self.published.is_of_format_1(point, name):
            found = {int(seed): self._stamp_by_settings(point, name, int(seed)) for seed in seeds}
        else:
            found = {int(seed): Stamp(*stamp) for seed, stamp in seeds.items()}
        if name in self.trusted:
            return {seed: stamp._replace(method=self.method_stamp(name)) for seed, stamp in found.items()}
        return found

    def _stamp_by_settings(self, point: str, name: str, seed: int) -> Stamp:
        """For format 1. Only the rivals and the sources that come with the benchmark count as unchanged."""
        study = self.points[point].study
        method = Method(**self._published_config["method"].get(name, {}))
        design = Experiment(**self._published_config["experiment"].get(study, {}))
        is_same_method = stamps.method_settings(method) == stamps.method_settings(self.config.method[name])
        is_same_design = stamps.data_settings(design) == stamps.data_settings(self.config.experiment[study])
        is_same_method &= _comes_with_the_benchmark(self.method_code(name))
        is_same_design &= design.source not in MENDED_SINCE_FORMAT_1
        is_same_design &= _comes_with_the_benchmark(self.data_code(point)) and seed < len(self.runs[point])
        return Stamp(
            self.method_stamp(name) if is_same_method else "",
            self.data_stamp(point, seed) if is_same_design else "",
            self.is_watched(design, name, seed),
        )

    @cached_property
    def _published_config(self) -> dict[str, dict[str, dict]]:
        return read(self.published.folder / "config.json")

    def is_scored(self, point: str, name: str) -> bool:
        """Whether the snapshot's tables hold the scores of just these runs, under the present metrics."""
        stored = self.published.entry(point, name).get("scores")
        return bool(stored) and not self.to_run(point, name) and stored == self.scores_stamp(point, name)

    def scores_stamp(self, point: str, name: str) -> str:
        """A rival's best variant depends on all its runs, so their seeds are part of it."""
        return stamps.combined(self.metrics_code.hash, self.seeds(point, name))

    @cached_property
    def metrics_code(self) -> Code:
        return stamps.metrics_code(self.config.plugin_folder)

    # Where the files lie

    def output(self, job: Job) -> Path:
        return self.out / f"graphs/{job.method}/{job.point}/{job.seeds}.json"

    def graphs(self, point: str, name: str) -> list[str]:
        """The files with the pair's runs. Where two hold a seed, the later counts."""
        local = [self.output(job) for job in self.to_run(point, name)]
        return self._behind(self.published.graphs(point, name), local, point, name)

    def truths(self, point: str, name: str) -> list[str]:
        local = [self.out / f"truth/{point}/{job.seeds}.json" for job in self.to_run(point, name)]
        return self._behind(self.published.truth(point), local, point, name)

    def _behind(self, published: Path, local: list[Path], point: str, name: str) -> list[str]:
        is_needed = len(local) < len(self.jobs_of(point, name))
        return [str(file) for file in [published] * is_needed + local]

    def scores(self, pairs: Sequence[Pair]) -> dict[str, list[str]]:
        """A rule's inputs for the scores of these pairs: the metrics jobs' files, and the snapshot's tables."""
        fresh = [(point, name) for point, name in pairs if not self.is_scored(point, name)]
        metrics = [str(self.out / f"metrics/{name}/{point}.json") for point, name in fresh]
        return {"metrics": metrics, "published": self.published.tables() if len(fresh) < len(pairs) else []}


def _comes_with_the_benchmark(code: Code) -> bool:
    return all(file.is_relative_to(PACKAGE) or file.is_relative_to(ROOT / "workflow") for file in code.files)
