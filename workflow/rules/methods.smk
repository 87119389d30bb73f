from pathlib import Path

from continent_bench.running.fingerprints import fingerprint

EPISODES = "episodes/{study}/{seeds}.npz"
THREADS = "NUMBA_NUM_THREADS={threads} RAYON_NUM_THREADS={threads}"  # Snakemake caps OpenMP and BLAS itself
HARNESS = THREADS + " {MODULE:q} continent_bench.running.job {params.settings:q} {params.limits:q} {input[0]} {output}"
requirements = {}


def beside(name):
    """A file next to the rule that names it."""
    return str(Path(workflow.current_basedir.get_path_or_uri(secret_free=True), name))


def python_with(name):
    """The Python of an environment that is built from this requirements file, next to the rule."""
    requirements[Path(name).stem] = beside(name)
    return f"environments/{Path(name).stem}/bin/python"


# Snakemake reruns a job when a param changes, unless the param's function takes `input`. So raising a limit, or moving
# the checkout, reruns nothing.
rule method:
    wildcard_constraints:
        method=plan.names(),
    input:
        EPISODES,
    output:
        "graphs/{method}/{study}/{seeds}.json",
    params:
        settings=lambda w: plan.settings(w.method),
        max_d=lambda w: plan.config.method[w.method].max_d,
        limits=lambda w, input: plan.limits(w.method),
        code=lambda w: fingerprint(plan.method_file(w.method)),
        method=lambda w, input: [str(plan.method_file(w.method))],
        interpreter=[],
        program=lambda w, input: input[1:],
    log:
        "logs/methods/{method}/{study}/{seeds}.log",
    benchmark:
        "benchmarks/methods/{method}/{study}/{seeds}.tsv"
    group:
        "runs"
    threads: 1
    resources:
        mem_mb=lambda w: plan.config.method[w.method].memory_mb + 500,
        runtime=lambda w: plan.minutes(w.study, w.method),
    shell:
        HARNESS + " {params.method:q} {params.interpreter:q} {params.program:q} > {log} 2>&1"


# The pattern for a method in any language. Its command is `interpreter`, then its inputs after the episodes.
use rule method as external with:
    wildcard_constraints:
        method="(?!)",
    params:
        code=code("running/external.py"),
        method=["--"],


rule environment:
    input:
        lambda w: requirements[w.name],
    output:
        "environments/{name}/bin/python",
    log:
        "logs/environments/{name}.log",
    localrule: True
    shell:
        "{MODULE:q} continent_bench.running.environments {input:q} environments/{wildcards.name} > {log} 2>&1"


for file in plan.rule_files():

    include: file
