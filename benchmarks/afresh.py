"""Make a random share of the paper's runs afresh, and compare their graphs with the snapshot's: [SHARE] [SEED]"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from common import show

import pandas as pd

from continent_bench.running.config import load_config
from continent_bench.running.files import records
from continent_bench.running.plan import Plan
from continent_bench.settings.paths import ROOT
from continent_bench.streams.batches import seed_range

SHARE = float(sys.argv[1]) if sys.argv[1:] else 0.03
SEED = int(sys.argv[2]) if sys.argv[2:] else 0
SNAPSHOT = ROOT / "results/snapshot"
SMALL_JOBS = [f"experiment.{study}.seeds_per_job=1" for study in load_config("paper").experiment]


def sample(plan):
    """Whole jobs, until they hold that share of each method's runs."""
    jobs = plan.jobs()
    random.Random(SEED).shuffle(jobs)
    for method in plan.config.method:
        own = [job for job in jobs if job.method == method]
        wanted = SHARE * sum(len(plan.runs_of(job)) for job in own)
        while wanted > 0:
            yield (job := own.pop())
            wanted -= len(plan.runs_of(job))


def graphs_of(record):
    """Without the scores for a ranking, which are rounded numbers."""
    return [{key: own for key, own in answer.items() if key != "scores"} for answer in record.get("answers") or []]


def compared(plan, job, out):
    """The answers hold the graphs and the contexts, after each episode if the method gives them then."""
    afresh = records([out / plan.output(job)], seed_range(job.seeds))
    published = records([plan.published.graphs(job.point, job.method)], seed_range(job.seeds))
    for fresh, stored in zip(afresh, published, strict=True):
        is_same = fresh["status"] == stored["status"] and graphs_of(fresh) == graphs_of(stored)
        if not is_same:
            print(f"{job.method} differs on {job.point}, {stored['run']}, which was made on {stored['processor']}")
        yield {"Method": plan.config.method[job.method].label, "Runs": 1, "The same": int(is_same)}


plan = Plan(load_config("paper", SMALL_JOBS), published=SNAPSHOT)
jobs = list(sample(plan))
targets = " ".join(str(plan.output(job)) for job in jobs)
with tempfile.TemporaryDirectory() as out:
    command = [Path(sys.executable).with_name("continent"), "reproduce", "--preset", "paper", "--out", out]
    subprocess.run([*command, *SMALL_JOBS, f"--snakemake={targets}"], check=True)
    runs = pd.DataFrame(row for job in jobs for row in compared(plan, job, Path(out)))
show("Afresh", runs.groupby("Method", sort=False, as_index=False).sum().to_dict("records"))
