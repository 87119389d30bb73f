rule data:
    output:
        episodes="episodes/{study}/{seed}.npz",
        truth="truth/{study}/{seed}.json",
    params:
        design=lambda w: plan.design(w.study),
        code=code("generate.py"),
    log:
        "logs/data/{study}/{seed}.log",
    benchmark:
        "benchmarks/data/{study}/{seed}.tsv"
    resources:
        mem_mb=2000,
        runtime=15,
    shell:
        "{MODULE:q} continent_bench.generate {params.design:q} {wildcards.seed} {output} > {log} 2>&1"
