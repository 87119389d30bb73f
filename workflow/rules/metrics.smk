CONFIG = OUT / "config.json"
TABLES = [OUT / "runs.csv", OUT / "steps.csv", CONFIG]


# One method at one point. Its graphs may be a snapshot's, after a change to the metrics.
rule metrics:
    input:
        graphs=lambda w: plan.graphs(w.study, w.method),
        truth=lambda w: plan.truths(w.study, w.method),
        code=plan.metrics_code.modules,
    output:
        OUT / "metrics/{method}/{study}.json",
    params:
        python=PYTHON,
        order=lambda w: orders.scoring(plan, w.study, w.method),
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
        runtime=costs.growing(1),
    shell:
        "RAYON_NUM_THREADS={threads} {params.python:q} -m continent_bench.scoring.job {params.order:q} {output:q}"
        " --graphs {input.graphs:q} --truth {input.truth:q} > {log:q} 2>&1"


# The metrics of this folder's runs, joined with a snapshot's tables.
rule collect:
    input:
        **plan.scores(plan.pairs),
        config=CONFIG,
        code=PACKAGE / "scoring/collect.py",
    output:
        OUT / "runs.csv",
        OUT / "steps.csv",
    params:
        python=PYTHON,
    log:
        OUT / "logs/collect.log",
    conda:
        TOOLS
    localrule: True
    shell:
        "{params.python:q} -m continent_bench.scoring.collect {input.config:q} --metrics {input.metrics:q}"
        " --published {input.published:q} > {log:q} 2>&1"


# Results carry their config, and a manifest of where each run lies and what it is made from.
rule settings:
    output:
        config=CONFIG,
        manifest=OUT / "manifest.json",
    params:
        config=lambda w: orders.config(plan),
        manifest=lambda w: orders.manifest(plan, request.grid()),
    log:
        OUT / "logs/settings.log",
    conda:
        TOOLS
    localrule: True
    shell:
        "(printf %s {params.config:q} > {output.config:q}; printf %s {params.manifest:q} > {output.manifest:q})"
        " 2> {log:q}"
