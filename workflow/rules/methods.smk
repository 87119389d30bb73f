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
        terms=lambda w: orders.terms(plan, w.study, w.method, w.seeds),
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
        " {PYTHON:q} -m continent_bench.running.job {params.terms:q} {resources.run_seconds} {resources.run_mb}"
        " {input[0]:q} {output:q} {params.interpreter:q} {params.program:q} {params.options:q} {params.scripts:q}"
        " > {log:q} 2>&1"


def scripts(wildcards, input):
    """The inputs after the program. Those under `uses` are only read by the script, and are no part of the command."""
    used = input.get("uses", [])
    return [file for file in input[2:] if file not in ([used] if isinstance(used, str) else used)]


# A method in any language builds on this rule, as workflow/methods/example.smk does.
# Its command is `interpreter`, the input after the episodes, `options`, and the further inputs.
use rule method as external with:
    wildcard_constraints:
        method="(?!)",
    params:
        program=lambda w, input: input[1:2],
        scripts=scripts,


include: "environments.smk"


def beside(name):
    """A file next to the rule that names it."""
    return str(rule_file.parent / name)


def python_method(name):
    """The file of one of our Python methods, for a rule whose script builds on it."""
    return str(PACKAGE / "methods" / f"{name}.py")


for rule_file in plan.rule_files():

    include: rule_file
