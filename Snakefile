"""data -> episodes -> graphs -> metrics -> figures. Start it with `make figures` or `continent reproduce`."""

from continent_bench.compose import load_config
from continent_bench.plan import MODULE, Plan, code

plan = Plan(load_config(**config.get("request", {"preset": "quick"})))


wildcard_constraints:
    method=r"\w+",
    study=r"\w+",
    seeds=r"\d+-\d+",


rule all:
    input:
        "report.html",
    localrule: True


include: "workflow/rules/data.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/metrics.smk"
include: "workflow/rules/figures.smk"
