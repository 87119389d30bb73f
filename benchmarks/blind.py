"""Copy the default's results on the set-aside data from the snapshot into the record that its pages quote."""

import json

from continent.report import record
from continent_bench.figures.means import counts
from continent_bench.figures.results import Results
from continent_bench.settings.paths import ROOT

results = Results.read(ROOT / "results/snapshot")
aside = [study for study in results.runs.study.unique() if results.design(study).get("set_aside")]
one_table = [study for study in aside if results.design(study).get("figure") == "blind_families"]
own = results.runs.query("study in @aside and method == 'continent_plus'")
tables = results.runs.query("study in @one_table and aggregate == 'union'")

f1 = tables.pivot_table(values="f1", index="study", columns="method").dropna(axis="columns").mean().round(2)
firm_right, firm = counts(own.query("aggregate == 'majority'"), "firm_right")
firsts = own.query("aggregate == 'union'").origin_first.dropna()
blind = {
    "f1": f1["continent_plus"],
    "rival_f1": f1.drop(["continent_plus", "continent_pooled"]).max(),
    "firm_right": firm_right,
    "firm": firm,
    "origins_first": int(firsts.sum()),
    "incidents": len(firsts),
}
record.BLIND.write_text(json.dumps(blind, indent=1) + "\n")
