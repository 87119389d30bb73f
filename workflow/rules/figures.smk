# A rule per target of the catalogue. Each needs only the metrics that it shows, so it can be asked for by name.

import re

from continent_bench.figures.catalogue import targets

DRAW = (
    r"printf '%s\n' {params.record:q} {params.metrics:q}"
    " | {params.python:q} continent_bench.figures.job {params.name} {params.folder:q} > {log:q} 2>&1"
)
TEXTS = [file.read_text("utf-8") for kind in ("j2", "toml") for file in sorted(PACKAGE.glob(f"figures/*.{kind}"))]
STAMP = digest(f"{code('figures/job.py')} {TEXTS} {RECORD}".encode())
PAIRS = {(point, method): (plan.points[point].study, method) for point, method in plan.pairs()}
DRAWN = []

for target in targets(json.loads(RECORD), set(PAIRS.values())):
    needs = set(target.needs)
    shown = [OUT / file for file in target.files if file.endswith(".png" if target.figures else ".csv")]
    copies = [OUT / file for file in target.files if OUT / file not in shown]
    category = "Figures" if target.figures else "Tables"
    DRAWN += shown + copies

    rule:
        name:
            f"draw_{target.name}"
        input:
            [plan.metrics_file(*pair) for pair, wanted in PAIRS.items() if wanted in needs],
        output:
            [report(file, caption="../report/caption.rst", category=category) for file in shown],
            copies,
        params:
            stamp=STAMP,
            name=target.name,
            caption=re.sub(r"([\\*`|_<>:\[\]])", r"\\\1", target.caption),  # reStructuredText, in which it stays text
            record=unnoted(lambda w: RECORD),
            metrics=lambda w, input: list(input),
            python=unnoted(lambda w: MODULE),
            folder=unnoted(lambda w: str(OUT)),
        log:
            OUT / f"logs/figures/{target.name}.log",
        conda:
            TOOLS
        group:
            "figures"
        resources:
            mem_mb=2000,
            runtime=minutes(3),
        shell:
            DRAW


rule report_page:
    input:
        TABLES,
        DRAWN,
    output:
        OUT / "report.html",
    params:
        stamp=STAMP,
        name="report",
        record=unnoted(lambda w: RECORD),
        metrics=[],
        python=unnoted(lambda w: MODULE),
        folder=unnoted(lambda w: str(OUT)),
    log:
        OUT / "logs/figures/report.log",
    conda:
        TOOLS
    localrule: True
    shell:
        DRAW
