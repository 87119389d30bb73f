"""`continent reproduce`: check the config, find the data, give the estimate, and hand over to Snakemake."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from continent_bench.cli.launch import run_snakemake
from continent_bench.cli.progress import estimate, has_finished, say, showing_progress
from continent_bench.cli.summary import results_of, summary
from continent_bench.figures.catalogue import targets
from continent_bench.running import notices, orders, status
from continent_bench.running.files import read, unfinished_file, write
from continent_bench.running.grid import Job
from continent_bench.running.plan import Plan
from continent_bench.running.request import Request
from continent_bench.settings.errors import ConfigError, require_among
from continent_bench.settings.paths import ROOT, SNAKEFILE
from continent_bench.sources.downloads import OZONE, fetch, locate, verified
from continent_bench.streams.archive import read_stamps

# In Snakemake's spellings.
DRY_RUN = {"-n", "--dry-run", "--dryrun"}
FORCE_RUN = {"-R", "--forcerun"}
FORCE = {"-f", "--force", "-F", "--forceall", *FORCE_RUN}

OUTPUTS = {"figures", "captions", "tables", "graphs", "report.html", "runs.csv", "steps.csv", "config.json"}
RUNS_FAILED = 1  # the exit code, if a method raised an error; a snapshot's stored errors do not count


def reproduce(request: Request, profile: str, snakemake: Sequence[str]) -> int:
    """The Snakefile makes the same plan from the request. Targets among the options start at the results folder."""
    profile_folder = _find_profile(profile)
    left_out = _find_data(request.plan())
    plan = request.plan()  # with the data that has just come
    if not plan.pairs:
        reasons = notices.idle(plan) or ["no chosen method runs on a chosen experiment whose data is at hand"]
        raise ConfigError(f"nothing to run: {' '.join(reasons)}")

    plan.out.mkdir(parents=True, exist_ok=True)
    is_dry = bool(DRY_RUN.intersection(snakemake))
    jobs = _jobs_asked_for(plan, snakemake)
    local = [job for job in jobs if job in plan.to_run(job.point, job.method)]
    retried = _retried(plan, local, is_dry) if request.retry else []
    waiting = [job for job in local if job in retried or not has_finished(plan, job)]
    say(estimate(plan, waiting, is_forced=bool(FORCE.intersection(snakemake))))

    given = [str(plan.out / word) if word.partition("/")[0] in OUTPUTS else word for word in snakemake]
    with tempfile.TemporaryDirectory(dir=plan.out, prefix=".") as folder, showing_progress(plan, waiting):
        write(file := Path(folder, "request.json"), {"request": asdict(request)})  # where a cluster's nodes see it
        options = ["--snakefile", SNAKEFILE, "--configfile", str(file), "--profile", str(profile_folder)]
        code = run_snakemake([*options, *_forcing(_outdated(request, plan, waiting), given)], plan.out)
    if code == 1:
        say(f"Snakemake has failed. Each job's log is in {plan.out / 'logs'}.")
    if code or is_dry:
        return code
    results = results_of(plan, jobs)
    is_whole = not any(word.partition("/")[0] in {*OUTPUTS, "runs"} - {"report.html"} for word in snakemake)
    say(summary(plan, results, is_whole and (plan.out / "report.html").exists()))
    if left_out:
        say(f"Left out for want of data (run `make data`): {', '.join(left_out)}")
    return RUNS_FAILED if any(result["status"] == status.ERROR for result in results_of(plan, local)) else 0


def _jobs_asked_for(plan: Plan, snakemake: Sequence[str]) -> list[Job]:
    """All of them, unless some figures, tables or jobs' own files are named."""
    study = {name: point.study for name, point in plan.points.items()}
    known = targets(json.loads(orders.config(plan)), {(study[point], method) for point, method in plan.pairs})
    named = [target for target in known if set(target.files).intersection(snakemake)]
    needs = {pair for target in named for pair in target.needs}
    jobs = plan.jobs()
    by_file = {job for job in jobs if str(plan.output(job).relative_to(plan.out)) in snakemake}
    if (not named and not by_file) or {"runs", "runs.csv", "steps.csv", "report.html"}.intersection(snakemake):
        return jobs
    return [job for job in jobs if job in by_file or (study[job.point], job.method) in needs]


def _retried(plan: Plan, jobs: list[Job], is_dry: bool) -> list[Job]:
    """The jobs that hold a failed run. Each is left with its other runs, as if it had been cut short."""
    retried = []
    for job in (job for job in jobs if has_finished(plan, job)):
        results = read(plan.output(job))
        kept = [result for result in results if result["status"] not in status.FAILURES]
        if len(kept) < len(results):
            retried.append(job)
            if not is_dry:
                write(unfinished_file(plan.output(job)), kept)
    return retried


def _outdated(request: Request, plan: Plan, waiting: list[Job]) -> list[str]:
    """The files that are there, and say themselves that they were made from something else.

    Snakemake trusts a file of which it has no record, as after a copy, or when it starts in another folder.
    """
    files = [plan.output(job) for job in waiting]
    for point, seeds in {(job.point, job.seeds) for job in waiting}:
        episodes = plan.out / f"episodes/{point}/{seeds}.npz"
        if episodes.exists() and read_stamps(episodes) != plan.data_stamps(point, seeds):
            files.append(episodes)
    records = {"config.json": orders.config(plan), "manifest.json": orders.manifest(plan, request.grid())}
    for name, text in records.items():
        if (file := plan.out / name).exists() and file.read_text("utf-8") != text:
            files.append(file)
    return [str(file) for file in files if file.exists()]


def _forcing(files: list[str], options: list[str]) -> list[str]:
    """Of two --forcerun, Snakemake would heed only the last."""
    for place, word in enumerate(options, 1):
        if word in FORCE_RUN:
            return [*options[:place], *files, *options[place:]]
    return [*options, "--forcerun", *files] if files else options


def _find_profile(profile: str) -> Path:
    """The user's folder, or else one of ours by its name."""
    if Path(profile, "config.yaml").is_file():
        return Path(profile).resolve()
    ours = ROOT / "workflow/profiles"
    require_among("--profile", [profile], sorted(folder.name for folder in ours.iterdir()))
    return ours / profile


def _find_data(plan: Plan) -> list[str]:
    """Download or check the public files that some job reads, and name the figures that lack theirs."""
    by_figure: dict[str, set[str]] = defaultdict(set)
    for point, own in plan.points.items():
        for method in plan.config.method:
            for job in plan.to_run(point, method):
                by_figure[own.design.figure].update(plan.public_files(point, job.seeds))
    needs_data = any(by_figure.values())
    starts_afresh = by_figure and not plan.published.index
    by_figure["fig1_ozone"] = {OZONE}
    names = sorted(set().union(*by_figure.values()))
    if plan.config.download and (needs_data or starts_afresh):  # Figure 1 alone is not worth going online
        fetch(names)
    at_hand = [name for name in names if locate(name)]
    for name in at_hand:
        verified(name)
    return [figure for figure, files in by_figure.items() if not files.issubset(at_hand)]
