rule data:
    input:
        DRIVER,
    output:
        episodes=EPISODES,
        truth=OUT / "truth/{study}/{seeds}.json",
    params:
        stamp=lambda w: plan.data_stamp(w.study, w.seeds),
        design=unnoted(lambda w: orders.design(plan, w.study)),
        python=unnoted(lambda w: MODULE),
    log:
        OUT / "logs/data/{study}/{seeds}.log",
    benchmark:
        str(OUT / "benchmarks/data/{study}/{seeds}.tsv")
    conda:
        TOOLS
    group:
        "data"
    resources:
        mem_mb=2000,
        runtime=minutes(3),
    shell:
        "{params.python:q} continent_bench.streams.job {params.design:q} {wildcards.seeds} {output:q} > {log:q} 2>&1"


# Time series have a job of their own, so that a change to it makes no stream of episodes again.
rule series:
    wildcard_constraints:
        study=plan.made_by("series"),
    input:
        DRIVER,
    output:
        episodes=EPISODES,
        truth=OUT / "truth/{study}/{seeds}.json",
    params:
        stamp=lambda w: plan.data_stamp(w.study, w.seeds),
        design=unnoted(lambda w: orders.design(plan, w.study)),
        python=unnoted(lambda w: MODULE),
    log:
        OUT / "logs/data/{study}/{seeds}.log",
    benchmark:
        str(OUT / "benchmarks/data/{study}/{seeds}.tsv")
    conda:
        TOOLS
    group:
        "data"
    resources:
        mem_mb=2000,
        runtime=minutes(3),
    shell:
        "{params.python:q} continent_bench.streams.series {params.design:q} {wildcards.seeds} {output:q} > {log:q} 2>&1"


# So have incidents.
rule incidents:
    wildcard_constraints:
        study=plan.made_by("incidents"),
    input:
        DRIVER,
    output:
        episodes=EPISODES,
        truth=OUT / "truth/{study}/{seeds}.json",
    params:
        stamp=lambda w: plan.data_stamp(w.study, w.seeds),
        design=unnoted(lambda w: orders.design(plan, w.study)),
        python=unnoted(lambda w: MODULE),
    log:
        OUT / "logs/data/{study}/{seeds}.log",
    benchmark:
        str(OUT / "benchmarks/data/{study}/{seeds}.tsv")
    conda:
        TOOLS
    group:
        "data"
    resources:
        mem_mb=2000,
        runtime=minutes(3),
    shell:
        "{params.python:q} continent_bench.streams.incidents {params.design:q} {wildcards.seeds} {output:q} > {log:q} 2>&1"


ruleorder: incidents > series > data
