"""`continent reproduce`: check the config, find the data, and hand over to Snakemake."""

import fcntl
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from continent.storage.atomic import write_atomically
from continent_bench.cli.launch import run_snakemake
from continent_bench.cli.progress import estimate, say, showing_progress, summary
from continent_bench.figures.catalogue import targets
from continent_bench.running import status
from continent_bench.running.plan import Job, Plan
from continent_bench.running.request import REQUEST_FILE, Request
from continent_bench.settings.errors import ConfigError, require_among
from continent_bench.settings.paths import workflow_root
from continent_bench.sources.downloads import OZONE, fetch, locate, verified

DRY_RUN = {"-n", "--dry-run", "--dryrun"}  # Snakemake's spellings


def reproduce(request: dict[str, Any], out: Path | None, profile: str, retry: bool, snakemake: Sequence[str]) -> int:
    """The request holds the fields of a `Request`, from which the Snakefile makes the same plan."""
    asked = Request(**request, retry=retry)
    out = out or Path("results", asked.chosen_preset())
    plan = asked.plan(out)
    profile_folder = _find_profile(profile)
    left_out = _find_data(plan)
    if not plan.metrics():
        reasons = plan.idle() or ["no chosen method runs on a chosen experiment whose data is at hand"]
        raise ConfigError(f"nothing to run: {' '.join(reasons)}")

    out.mkdir(parents=True, exist_ok=True)
    request_file = out.resolve() / REQUEST_FILE
    options = [
        *("--snakefile", str(workflow_root() / "Snakefile")),
        *("--configfile", str(request_file)),
        *("--directory", str(out.resolve())),
        *("--profile", str(profile_folder)),
        *snakemake,
    ]
    with _locked(out) as lock:
        write_atomically(request_file, json.dumps({"request": asdict(asked)}).encode())
        if retry:
            _forget_failures(plan, out)
        jobs = _jobs_asked_for(plan, snakemake)
        waiting = [job for job in jobs if not plan.is_published(job) and not plan.has_finished(job)]
        say(estimate(plan, waiting))
        with showing_progress(plan, waiting):
            code = run_snakemake(options, lock)
    if code == 0 and not DRY_RUN.intersection(snakemake):
        say(summary(plan, jobs))
        if left_out:
            say(f"Left out for want of data (run `make data`): {', '.join(left_out)}")
    return code


def _jobs_asked_for(plan: Plan, snakemake: Sequence[str]) -> list[Job]:
    """All of them, unless some figures, tables or jobs' own files are named."""
    study = {name: point.study for name, point in plan.points.items()}
    known = targets(json.loads(plan.record()), {(study[point], method) for point, method in plan.pairs()})
    named = [target for target in known if set(target.files).intersection(snakemake)]
    needs = {pair for target in named for pair in target.needs}
    jobs = plan.jobs()
    by_file = {job for job in jobs if str(plan.output(job).relative_to(plan.out)) in snakemake}
    if not named and not by_file:
        return jobs
    return [job for job in jobs if job in by_file or (study[job.point], job.method) in needs]


def _find_profile(profile: str) -> Path:
    """The user's folder, or else one of ours by its name."""
    if Path(profile, "config.yaml").is_file():
        return Path(profile).resolve()
    ours = workflow_root() / "workflow/profiles"
    require_among("--profile", [profile], sorted(folder.name for folder in ours.iterdir()))
    return (ours / profile).resolve()


def _find_data(plan: Plan) -> list[str]:
    """Download or check the public files that some job reads, and name the figures that lack theirs."""
    by_figure: dict[str, set[str]] = defaultdict(set)
    for point, own in plan.points.items():
        for method in plan.config.method:
            for seeds in plan.to_run(point, method):
                by_figure[own.design.figure].update(plan.files(point, seeds))
    needs_data = any(by_figure.values())
    by_figure["fig1_ozone"] = {OZONE}
    names = sorted(set().union(*by_figure.values()))
    starts_afresh = plan.pairs() and not plan.published.index
    if plan.config.download and (needs_data or starts_afresh):  # Figure 1 alone is not worth going online
        fetch(names)
    at_hand = [name for name in names if locate(name)]
    for name in at_hand:
        verified(name)
    return [figure for figure, files in by_figure.items() if not files.issubset(at_hand)]


@contextmanager
def _locked(out: Path) -> Iterator[int]:
    """Yields the lock's descriptor. Unlike Snakemake's own lock, it does not outlast a killed run."""
    with (out / ".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ConfigError(f"another run is writing to {out}") from None
        yield lock.fileno()


def _forget_failures(plan: Plan, out: Path) -> None:
    """Delete the jobs that hold a failed run, and what was made from them, so that Snakemake makes them again.

    Their other runs are then found in the store.
    """
    for job in plan.jobs():
        graphs = plan.output(job)
        results = json.loads(graphs.read_text()) if graphs.exists() else []
        if any(result["status"] in status.FAILURES for result in results):
            for file in (out / "report.html", out / "runs.csv", Path(plan.metrics_file(job.point, job.method)), graphs):
                file.unlink(missing_ok=True)
