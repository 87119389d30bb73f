"""`continent reproduce`: check the config, find the data, and hand over to Snakemake."""

import fcntl
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from continent_bench import registry
from continent_bench.compose import load_config
from continent_bench.downloads import fetch, locate, verified
from continent_bench.files import write_atomically
from continent_bench.plan import Plan
from continent_bench.schema import ConfigError, require_among
from continent_bench.sources import OZONE


def reproduce(request: dict[str, Any], out: Path, profile: str, retry: bool, snakemake: Sequence[str]) -> int:
    """The request holds the arguments of `load_config`, with which the Snakefile composes the same config."""
    plan, profiles = Plan(load_config(**request)), registry.workflow_root() / "workflow/profiles"
    if not Path(profile, "config.yaml").is_file():
        require_among("--profile", [profile], sorted(folder.name for folder in profiles.iterdir()))
        profile = str(profiles / profile)
    left_out = _find_data(plan)
    if not plan.metrics():
        raise ConfigError("nothing to run: no chosen method runs on a chosen experiment whose data is at hand")
    out.mkdir(parents=True, exist_ok=True)
    with (out / ".lock").open("w") as lock:
        try:  # unlike Snakemake's own lock, this one ends with the process, so a killed run can simply be repeated
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ConfigError(f"another run is writing to {out}") from None
        write_atomically(out / "request.json", json.dumps({"request": request}).encode())
        if retry:
            _forget_failures(plan, out)
        code = _snakemake(out.resolve(), ["--profile", str(Path(profile).resolve()), *snakemake], lock.fileno())
    if not code and (out / "report.html").exists():
        _summarise(out, left_out)
    return code


def _find_data(plan: Plan) -> list[str]:
    """Download or check the public files, and name the figures that lack theirs."""
    wanted = {design.figure: plan.files(study) for study, design in plan.config.experiment.items()}
    wanted["fig1_ozone"] = [OZONE]
    names = sorted({name for files in wanted.values() for name in files})
    if plan.config.download:
        fetch(names)
    for name in filter(locate, names):
        verified(name)
    return [figure for figure, files in wanted.items() if not all(map(locate, files))]


def _forget_failures(plan: Plan, out: Path) -> None:
    """Delete the jobs that hold a failed run, and what was made from them, so that Snakemake makes them again."""
    for metrics in plan.metrics():
        graphs = out / metrics.replace("metrics", "graphs", 1)
        if graphs.exists() and any(run["status"] != "ok" for run in json.loads(graphs.read_text())):
            for file in (out / "report.html", out / "runs.csv", out / metrics, graphs):
                file.unlink(missing_ok=True)


def _snakemake(out: Path, options: Sequence[str], lock: int) -> int:
    if data := os.environ.get("CONTINENT_DATA"):
        os.environ["CONTINENT_DATA"] = str(Path(data).resolve())
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(registry.workflow_root() / "Snakefile")]
    command += ["--configfile", str(out / "request.json"), "--directory", str(out)]
    return subprocess.run([*command, *options], pass_fds=[lock]).returncode


def _summarise(out: Path, left_out: list[str]) -> None:
    runs = pd.read_csv(out / "runs.csv").query("aggregate == 'union'")
    failed = runs[runs.status != "ok"]
    print(f"{len(runs)} runs, {len(failed)} failed. Open {out / 'report.html'}", file=sys.stderr)
    for (method, study), group in failed.groupby(["method", "study"]):
        print(f"  {', '.join(group.status)}: {out}/logs/methods/{method}/{study}/", file=sys.stderr)
    if len(failed):
        print("--retry-failed runs them again.", file=sys.stderr)
    if left_out:
        print(f"Left out for want of data (run `make data`): {', '.join(left_out)}", file=sys.stderr)
