import json

from continent_bench.running.fingerprints import code, digest
from continent_bench.running.stamps import metrics_stamp

RECORD = plan.record()
TABLES = [OUT / name for name in ("runs.csv", "steps.csv", "config.json", "manifest.json")]


rule metrics:
    input:
        DRIVER,
        lambda w: sorted({file for _, *files in plan.parts(w.study, w.method) for file in files}),
    output:
        OUT / "metrics/{method}/{study}.json",
    params:
        stamp=metrics_stamp(plan.config.plugin_folder),
        order=lambda w: orders.scoring(plan, w.study, w.method),
        python=unnoted(lambda w: MODULE),
    log:
        OUT / "logs/metrics/{method}/{study}.log",
    benchmark:
        str(OUT / "benchmarks/metrics/{method}/{study}.tsv")
    conda:
        TOOLS
    group:
        "metrics"
    resources:
        mem_mb=1000,
        runtime=minutes(1),
    shell:
        "RAYON_NUM_THREADS={threads} {params.python:q} continent_bench.scoring.job {params.order:q} {output:q}"
        " > {log:q} 2>&1"


# A large grid has more inputs than a command line holds, so the shell's own printf pipes them in.
rule collect:
    input:
        plan.metrics(),
    output:
        TABLES,
    params:
        record=json.dumps(json.loads(RECORD) | {"request": request.grid()}),
        code=code("scoring/collect.py"),
        python=unnoted(lambda w: MODULE),
        folder=unnoted(lambda w: str(OUT)),
    log:
        OUT / "logs/collect.log",
    conda:
        TOOLS
    localrule: True
    shell:
        r"printf '%s\n' {params.record:q} {input:q}"
        " | {params.python:q} continent_bench.scoring.collect {params.folder:q} > {log:q} 2>&1"
