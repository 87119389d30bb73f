from pathlib import Path

from continent_bench.collect import collect


rule metrics:
    input:
        "graphs/{method}/{study}/{seeds}.json",
        "truth/{study}/{seeds}.json",
    output:
        "metrics/{method}/{study}/{seeds}.json",
    params:
        code=code("scoring.py"),
    log:
        "logs/metrics/{method}/{study}/{seeds}.log",
    benchmark:
        "benchmarks/metrics/{method}/{study}/{seeds}.tsv"
    group:
        "runs"
    resources:
        mem_mb=500,
        runtime=10,
    shell:
        "RAYON_NUM_THREADS={threads} {MODULE:q} continent_bench.scoring {wildcards.study} {wildcards.method}"
        " {input} {output} > {log} 2>&1"


# A large grid has more inputs than a command line holds, so this rule runs inside Snakemake.
rule collect:
    input:
        plan.metrics(),
    output:
        "runs.csv",
        "steps.csv",
        "config.json",
    params:
        record=lambda w: plan.record(),
        code=code("collect.py"),
    localrule: True
    run:
        collect(input, params.record, Path())
