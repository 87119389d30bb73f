import math

from continent_bench.running.grid import Job


# Each run has a process of its own, so a crash or a timeout is a result. Its limits are resources, and rerun nothing.
rule method:
    wildcard_constraints:
        method=plan.names(),
    input:
        EPISODES,
        code=lambda w: plan.method_code(w.method).modules,
    output:
        OUT / "graphs/{method}/{study}/{seeds}.json",
    params:
        python=PYTHON,
        terms=lambda w: orders.terms(plan, w.study, w.method, w.seeds),
        episodes=lambda w, input: input[0],
        interpreter=[],
        program=[],
        options=[],
        scripts=[],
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
        run_seconds=lambda w: math.ceil(plan.config.method[w.method].timeout),
        run_mb=lambda w: plan.config.method[w.method].memory_mb,
        mem_mb=lambda w: plan.config.method[w.method].memory_mb + 500,
        runtime=lambda w, attempt: costs.minutes(plan, Job(w.study, w.method, w.seeds), attempt),
    shell:
        "NUMBA_NUM_THREADS={threads} RAYON_NUM_THREADS={threads}"  # Snakemake caps OpenMP and BLAS itself
        " {params.python:q} -m continent_bench.running.job {params.terms:q} {resources.run_seconds} {resources.run_mb}"
        " {params.episodes:q} {output:q} {params.interpreter:q} {params.program:q} {params.options:q} {params.scripts:q}"
        " > {log:q} 2>&1"


# A method in any language builds on this rule, as workflow/methods/example.smk does.
# Its command is `interpreter`, the input after the episodes, `options`, and the further inputs.
use rule method as external with:
    wildcard_constraints:
        method="(?!)",
    params:
        program=lambda w, input: input[1:2],
        scripts=scripts,


for rule_file in plan.rule_files():

    include: rule_file
