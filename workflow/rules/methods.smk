from continent_bench.registry import fingerprint


# Limits are resources and not params, so that raising one reruns nothing that succeeded.
rule method:
    input:
        episodes="episodes/{study}/{seeds}.npz",
    output:
        "graphs/{method}/{study}/{seeds}.json",
    params:
        settings=lambda w: plan.settings(w.method),
        code=lambda w: fingerprint(plan.method_file(w.method)),
    log:
        "logs/methods/{method}/{study}/{seeds}.log",
    benchmark:
        "benchmarks/methods/{method}/{study}/{seeds}.tsv"
    resources:
        mem_mb=lambda w: plan.config.method[w.method].memory_mb + 500,
        runtime=lambda w: plan.minutes(w.study, w.method),
        file=lambda w: str(plan.method_file(w.method)),
        limits=lambda w: plan.limits(w.method),
    shell:
        "{MODULE:q} continent_bench.harness {resources.file:q} {params.settings:q} {resources.limits:q}"
        " {input.episodes} {output} > {log} 2>&1"
