from continent_bench.sources.downloads import OZONE, locate


rule figures:
    input:
        "runs.csv",
        "steps.csv",
        "config.json",
    output:
        "report.html",
        directory("figures"),
        directory("tables"),
    params:
        code=code("figures/__main__.py"),
        ozone=bool(locate(OZONE)),
    log:
        "logs/figures.log",
    benchmark:
        "benchmarks/figures.tsv"
    threads: 4
    resources:
        mem_mb=2000,
        runtime=15,
    shell:
        "{MODULE:q} continent_bench.figures . > {log} 2>&1"
