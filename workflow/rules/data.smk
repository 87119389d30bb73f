rule data:
    output:
        episodes="episodes/{study}/{seeds}.npz",
        truth="truth/{study}/{seeds}.json",
    params:
        design=lambda w: plan.design(w.study),
        own_data=lambda w: plan.own_data(w.study),
        code=code("streams/job.py"),
    log:
        "logs/data/{study}/{seeds}.log",
    benchmark:
        "benchmarks/data/{study}/{seeds}.tsv"
    group:
        "data"
    resources:
        mem_mb=2000,
        runtime=15,
    shell:
        "{MODULE:q} continent_bench.streams.job {params.design:q} {wildcards.seeds} {output} > {log} 2>&1"
