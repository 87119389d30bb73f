rule metrics:
    input:
        "graphs/{method}/{study}/{seeds}.json",
        "truth/{study}/{seeds}.json",
    output:
        "metrics/{method}/{study}/{seeds}.json",
    params:
        code=code("scoring/job.py"),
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
        "RAYON_NUM_THREADS={threads} {MODULE:q} continent_bench.scoring.job {wildcards.study} {wildcards.method}"
        " {input} {output} > {log} 2>&1"


# A large grid has more inputs than a command line holds, so the shell's own printf pipes them in.
rule collect:
    input:
        plan.metrics(),
    output:
        "runs.csv",
        "steps.csv",
        "config.json",
    params:
        record=lambda w: plan.record(),
        code=code("scoring/collect.py"),
    log:
        "logs/collect.log",
    localrule: True
    shell:
        r"printf '%s\n' {params.record:q} {input:q} | {MODULE:q} continent_bench.scoring.collect > {log} 2>&1"
