"""data -> episodes -> graphs -> metrics -> figures. Start it with `make figures` or `continent reproduce`."""

from continent_bench.running.config import load_config
from continent_bench.running.fingerprints import code
from continent_bench.running.plan import MODULE, Plan

plan = Plan(load_config(**config.get("request", {"preset": "quick"})))


wildcard_constraints:
    method=r"\w+",
    study=r"\w+",
    seeds=r"\d+-\d+",


# Snakemake 9.27's limit on jobs per second leaves one more repeating timer behind for each job, until the scheduler
# takes a core from the runs. Local jobs need no such limit.
onstart:
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


rule all:
    input:
        "report.html",
    localrule: True


include: "workflow/rules/data.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/metrics.smk"
include: "workflow/rules/figures.smk"
