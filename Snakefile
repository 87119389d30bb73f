"""graph and rows -> episodes -> method -> metrics -> figures. docs/how-to/regenerate.md is the manual.

snakemake --config preset=mini --cores 2 results/mini/figures/fig2_selection_bias.png

A job runs again when its code changes, which is its `input`, or its settings do, which are its `params`.
The params also hold a hash of that code, so an edit counts even where it leaves a file's time as it was.
"""

import sys
from pathlib import Path

from continent_bench.running import costs, orders
from continent_bench.running.notices import notices
from continent_bench.running.request import Request
from continent_bench.running.timers import keep_one_timer
from continent_bench.settings.errors import ConfigError
from continent_bench.settings.paths import PACKAGE, PYTHON, ROOT

try:
    request = Request.from_snakemake(config)
    plan = request.plan()  # the points, methods and seeds of the grid, and what a snapshot holds of them
except ConfigError as error:
    sys.exit(f"error: {error}")
for notice in notices(plan):
    print(notice, file=sys.stderr)

OUT = plan.out
TOOLS = str(ROOT / "workflow/envs/tools.yaml")


onstart:
    keep_one_timer()


report: "workflow/report/workflow.rst"


# A study is an experiment, or one point of its sweep. A job takes a batch of seeds, such as 0-4.
wildcard_constraints:
    method=r"\w+",
    study=r"\w+",
    seeds=r"\d+-\d+",


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/environments.smk"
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
        CONFIG,
        [plan.output(job) for pair in plan.pairs for job in plan.to_run(*pair)],
    localrule: True
