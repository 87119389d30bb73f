"""`continent reproduce`: check the config, find the data, and hand over to Snakemake."""

import fcntl
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from continent.storage.atomic import write_atomically
from continent_bench.cli.launch import run_snakemake
from continent_bench.running import status
from continent_bench.running.config import load_config
from continent_bench.running.plan import Plan
from continent_bench.settings.errors import ConfigError, require_among
from continent_bench.settings.paths import workflow_root
from continent_bench.sources.downloads import OZONE, fetch, locate, verified


def reproduce(request: dict[str, Any], out: Path, profile: str, retry: bool, snakemake: Sequence[str]) -> int:
    """The request holds the arguments of `load_config`, with which the Snakefile composes the same config."""
    plan = Plan(load_config(**request))
    profile_folder = _find_profile(profile)
    left_out = _find_data(plan)
    if not plan.metrics():
        raise ConfigError("nothing to run: no chosen method runs on a chosen experiment whose data is at hand")

    out.mkdir(parents=True, exist_ok=True)
    request_file = out.resolve() / "request.json"
    options = [
        *("--snakefile", str(workflow_root() / "Snakefile")),
        *("--configfile", str(request_file)),
        *("--directory", str(out.resolve())),
        *("--profile", str(profile_folder)),
        *snakemake,
    ]
    with _locked(out) as lock:
        write_atomically(request_file, json.dumps({"request": request}).encode())
        if retry:
            _forget_failures(plan, out)
        code = run_snakemake(options, lock)
    if code == 0 and (out / "report.html").exists():
        _summarise(out, left_out)
    return code


def _find_profile(profile: str) -> Path:
    """The user's folder, or else one of ours by its name."""
    if Path(profile, "config.yaml").is_file():
        return Path(profile).resolve()
    ours = workflow_root() / "workflow/profiles"
    require_among("--profile", [profile], sorted(folder.name for folder in ours.iterdir()))
    return (ours / profile).resolve()


def _find_data(plan: Plan) -> list[str]:
    """Download or check the public files, and name the figures that lack theirs."""
    by_figure = {design.figure: plan.files(study) for study, design in plan.config.experiment.items()}
    by_figure["fig1_ozone"] = [OZONE]
    names = sorted({name for files in by_figure.values() for name in files})
    if plan.config.download:
        fetch(names)
    at_hand = [name for name in names if locate(name)]
    for name in at_hand:
        verified(name)
    return [figure for figure, files in by_figure.items() if not set(files).issubset(at_hand)]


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
    """Delete the jobs that hold a failed run, and what was made from them, so that Snakemake makes them again."""
    for metrics in plan.metrics():
        graphs = out / metrics.replace("metrics", "graphs", 1)
        if not graphs.exists():
            continue
        results = json.loads(graphs.read_text())
        if any(result["status"] != status.OK for result in results):
            for file in (out / "report.html", out / "runs.csv", out / metrics, graphs):
                file.unlink(missing_ok=True)


def _summarise(out: Path, left_out: list[str]) -> None:
    rows = pd.read_csv(out / "runs.csv")
    runs = rows[rows["aggregate"] == "union"]  # every run has one such row
    failed = runs[runs.status != status.OK]
    lines = [f"{len(runs)} runs, {len(failed)} failed. Open {out / 'report.html'}"]
    for (method, study), group in failed.groupby(["method", "study"]):
        lines.append(f"  {', '.join(group.status)}: {out}/logs/methods/{method}/{study}/")
    if len(failed):
        lines.append("--retry-failed runs them again.")
    if left_out:
        lines.append(f"Left out for want of data (run `make data`): {', '.join(left_out)}")
    print("\n".join(lines), file=sys.stderr)
