"""data -> graphs -> metrics -> figures. docs/how-to/regenerate.md is the manual.

snakemake --config preset=mini --cores 2 results/mini/figures/fig2_selection_bias.png
"""

import sys
from pathlib import Path

from continent_bench.running import costs, orders
from continent_bench.running.driver import mark_driver
from continent_bench.running.plan import MODULE, Job
from continent_bench.running.request import Request
from continent_bench.settings.errors import ConfigError

try:
    request = Request.from_snakemake(config)
    # `continent reproduce` works inside the results folder.
    OUT = Path() if "request" in config else Path("results", request.chosen_preset())
    plan = request.plan(OUT)
except ConfigError as error:
    sys.exit(f"error: {error}")
DRIVER = mark_driver(OUT)
if workflow.is_main_process:
    for notice in plan.outdated() + plan.held_back() + plan.idle():
        logger.warning(notice)


report: "workflow/report/workflow.rst"


wildcard_constraints:
    method=r"\w+",
    study=r"\w+",
    seeds=r"\d+-\d+",


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/metrics.smk"
include: "workflow/rules/figures.smk"


rule all:
    input:
        OUT / "report.html",
        TABLES,
        DRAWN,
    default_target: True
    localrule: True


# Just the methods, with nothing scored or drawn.
rule runs:
    input:
        [plan.output(job) for job in plan.jobs() if not plan.is_published(job)],
    localrule: True
