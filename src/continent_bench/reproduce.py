"""`continent reproduce`: check the config, find the data, and hand over to Snakemake."""

import fcntl
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from continent_bench import registry
from continent_bench.compose import load_config
from continent_bench.downloads import fetch, locate, verified
from continent_bench.plan import Plan
from continent_bench.schema import ConfigError
from continent_bench.sources import OZONE


def reproduce(preset: str, out: Path, overrides: Sequence[str], snakemake: Sequence[str] = ()) -> int:
    plan = Plan(load_config(preset, overrides))
    left_out = _find_data(plan)
    if not plan.metrics():
        raise ConfigError("nothing to run: no chosen method runs on a chosen experiment whose data is at hand")
    out.mkdir(parents=True, exist_ok=True)
    with (out / ".lock").open("w") as lock:
        try:  # unlike Snakemake's own lock, this one ends with the process, so a killed run can simply be repeated
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ConfigError(f"another run is writing to {out}") from None
        request = out.resolve() / "request.json"
        request.write_text(json.dumps({"preset": preset, "overrides": list(overrides)}))
        code = _snakemake(request, snakemake)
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


def _snakemake(request: Path, options: Sequence[str]) -> int:
    if data := os.environ.get("CONTINENT_DATA"):
        os.environ["CONTINENT_DATA"] = str(Path(data).resolve())
    root = registry.workflow_root()
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(root / "Snakefile")]
    command += ["--configfile", str(request), "--directory", str(request.parent)]
    return subprocess.run([*command, "--profile", str(root / "workflow/profiles/local"), *options]).returncode


def _summarise(out: Path, left_out: list[str]) -> None:
    runs = pd.read_csv(out / "runs.csv").query("aggregate == 'union'")
    failed = runs[runs.status != "ok"]
    print(f"{len(runs)} runs, {len(failed)} failed. Open {out / 'report.html'}", file=sys.stderr)
    for (method, study), group in failed.groupby(["method", "study"]):
        print(f"  {', '.join(group.status)}: {out}/logs/methods/{method}/{study}/", file=sys.stderr)
    if left_out:
        print(f"Left out for want of data (run `make data`): {', '.join(left_out)}", file=sys.stderr)
