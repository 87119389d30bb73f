from continent_bench.streams.batches import seed_range


rule method:
    wildcard_constraints:
        method=plan.names(),
    input:
        EPISODES,
    output:
        OUT / "graphs/{method}/{study}/{seeds}.json",
    params:
        stamps=lambda w: [plan.stamp(w.study, w.method, seed) for seed in seed_range(w.seeds)],
        python=unnoted(lambda w: MODULE),
        settings=unnoted(lambda w: plan.settings(w.method)),
        terms=unnoted(lambda w: orders.terms(plan, w.study, w.method, w.seeds)),
        episodes=lambda w, input: input[0],
        method=unnoted(lambda w: [str(plan.method_file(w.method))]),
        interpreter=[],
        program=lambda w, input: input[1:2],
        options=[],
        scripts=lambda w, input: [file for file in input[2:] if file not in used_files(input)],
    log:
        OUT / "logs/methods/{method}/{study}/{seeds}.log",
    benchmark:
        str(OUT / "benchmarks/methods/{method}/{study}/{seeds}.tsv")
    conda:
        TOOLS
    group:
        lambda w: "runs" if costs.is_short(plan, Job(w.study, w.method, w.seeds)) else None
    threads: 1
    resources:
        mem_mb=lambda w: plan.config.method[w.method].memory_mb + 500,
        runtime=lambda w, attempt: costs.minutes(plan, Job(w.study, w.method, w.seeds), attempt),
    shell:
        "NUMBA_NUM_THREADS={threads} RAYON_NUM_THREADS={threads}"  # Snakemake caps OpenMP and BLAS itself
        " {params.python:q} continent_bench.running.job {params.settings:q} {params.terms:q} {params.episodes:q}"
        " {output:q} {params.method:q} {params.interpreter:q} {params.program:q} {params.options:q}"
        " {params.scripts:q} > {log:q} 2>&1"


# The pattern for a method in any language. Its command is `interpreter`, then its inputs after the episodes.
use rule method as external with:
    wildcard_constraints:
        method="(?!)",
    params:
        method=["--"],


rule environment:
    wildcard_constraints:
        name=r"[\w.-]+",
    input:
        lambda w: requirements[w.name],
    output:
        OUT / "environments/{name}/bin/python",
    params:
        python=unnoted(lambda w: MODULE),
        folder=lambda w, output: str(Path(output[0]).parents[1]),
    log:
        OUT / "logs/environments/{name}.log",
    conda:
        TOOLS
    localrule: True
    shell:
        "{params.python:q} continent_bench.running.environments {input:q} {params.folder:q} > {log:q} 2>&1"


rule conda_environment:
    wildcard_constraints:
        name=r"[\w.-]+",
        program=r"[\w.+-]+",
    input:
        lambda w: requirements[w.name, "conda"],
    output:
        OUT / "environments/conda/{name}/{program}",
    params:
        python=unnoted(lambda w: MODULE),
    log:
        OUT / "logs/environments/conda/{name}/{program}.log",
    conda:
        TOOLS
    localrule: True
    shell:
        "{params.python:q} continent_bench.running.conda {input:q} {output:q} > {log:q} 2>&1"


for file in plan.rule_files():

    include: file
