import json
from dataclasses import asdict

from continent_bench.running.fingerprints import code, digest

RECORD = plan.record()
TABLES = [OUT / name for name in ("runs.csv", "steps.csv", "config.json", "manifest.json")]


rule metrics:
    input:
        DRIVER,
        lambda w: sorted({file for _, *files in plan.parts(w.study, w.method) for file in files}),
    output:
        OUT / "metrics/{method}/{study}.json",
    params:
        stamp=plan.metrics_stamp,
        order=lambda w: orders.scoring(plan, w.study, w.method),
        python=unnoted(lambda w: MODULE),
    log:
        OUT / "logs/metrics/{method}/{study}.log",
    benchmark:
        str(OUT / "benchmarks/metrics/{method}/{study}.tsv")
    conda:
        TOOLS
    group:
        "metrics"
    resources:
        mem_mb=1000,
        runtime=minutes(1),
    shell:
        "RAYON_NUM_THREADS={threads} {params.python:q} continent_bench.scoring.job {params.order:q} {output:q}"
        " > {log:q} 2>&1"


if SCORED := plan.scored_pairs():

    rule published_scores:
        input:
            DRIVER,
            plan.published.folder / "runs.csv",
        output:
            [plan.metrics_file(*pair) for pair in SCORED],
        params:
            stamp=digest(f"{code('scoring/reuse.py')} {[plan.scores_stamp(*pair) for pair in SCORED]}".encode()),
            request=unnoted(lambda w: json.dumps(asdict(request))),
            python=unnoted(lambda w: MODULE),
            folder=unnoted(lambda w: str(OUT)),
        log:
            OUT / "logs/metrics/published.log",
        conda:
            TOOLS
        localrule: True
        shell:
            "{params.python:q} continent_bench.scoring.reuse {params.request:q} {params.folder:q} > {log:q} 2>&1"


# A large grid has more inputs than a command line holds, so the shell's own printf pipes them in.
rule collect:
    input:
        plan.metrics(),
    output:
        TABLES,
    params:
        record=json.dumps(json.loads(RECORD) | {"request": request.grid()}),
        code=code("scoring/collect.py"),
        python=unnoted(lambda w: MODULE),
        folder=unnoted(lambda w: str(OUT)),
    log:
        OUT / "logs/collect.log",
    conda:
        TOOLS
    localrule: True
    shell:
        r"printf '%s\n' {params.record:q} {input:q}"
        " | {params.python:q} continent_bench.scoring.collect {params.folder:q} > {log:q} 2>&1"
