# Each run's true graph and its rows, simulated or read from a source.
rule rows:
    input:
        code=lambda w: plan.data_code(w.study).modules,
    output:
        temp(OUT / "rows/{study}/{seeds}.pickle"),
    params:
        python=PYTHON,
        design=lambda w: orders.design(plan, w.study, w.seeds),
    log:
        OUT / "logs/rows/{study}/{seeds}.log",
    benchmark:
        str(OUT / "benchmarks/rows/{study}/{seeds}.tsv")
    conda:
        TOOLS
    group:
        "data"
    resources:
        mem_mb=2000,
        runtime=costs.growing(2),
    shell:
        "{params.python:q} -m continent_bench.streams.job rows {params.design:q} {output:q} > {log:q} 2>&1"


# The rows are cut under the experiment's selection, and get its flaws. No method is given the truth.
rule episodes:
    input:
        OUT / "rows/{study}/{seeds}.pickle",
    output:
        episodes=EPISODES,
        truth=OUT / "truth/{study}/{seeds}.json",
    params:
        python=PYTHON,
        design=lambda w: orders.design(plan, w.study, w.seeds),
    log:
        OUT / "logs/episodes/{study}/{seeds}.log",
    conda:
        TOOLS
    group:
        "data"
    resources:
        mem_mb=2000,
        runtime=costs.growing(1),
    shell:
        "{params.python:q} -m continent_bench.streams.job episodes {params.design:q} {input:q} {output:q} > {log:q} 2>&1"
