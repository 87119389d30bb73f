# A rule per target of the catalogue. Each needs only the scores that it shows, so it can be asked for by name.

import json
import re

from continent_bench.figures.catalogue import targets

FIGURES_CODE = sorted(file for file in PACKAGE.glob("figures/*") if file.is_file()) + [PACKAGE / "scoring/collect.py"]
PAIRS = {(point, method): (plan.points[point].study, method) for point, method in plan.pairs}
DRAWN = []

for target in targets(json.loads(orders.config(plan)), set(PAIRS.values())):
    needs = set(target.needs)
    shown = [OUT / file for file in target.files if file.endswith(".png" if target.figures else ".csv")]
    copies = [OUT / file for file in target.files if OUT / file not in shown]
    category = "Figures" if target.figures else "Tables"
    DRAWN += shown + copies

    rule:
        name:
            f"draw_{target.name}"
        input:
            **plan.scores([pair for pair, wanted in PAIRS.items() if wanted in needs]),
            config=CONFIG,
            code=FIGURES_CODE,
        output:
            [report(file, caption="../report/caption.rst", category=category) for file in shown],
            copies,
        params:
            python=PYTHON,
            name=target.name,
            caption=re.sub(r"([\\*`|_<>:\[\]])", r"\\\1", target.caption),  # reStructuredText, in which it stays text
        log:
            OUT / f"logs/figures/{target.name}.log",
        conda:
            TOOLS
        group:
            "figures"
        resources:
            mem_mb=2000,
            runtime=costs.growing(3),
        shell:
            "{params.python:q} -m continent_bench.figures.job {input.config:q} {params.name} --metrics {input.metrics:q}"
            " --published {input.published:q} > {log:q} 2>&1"


rule report_page:
    input:
        TABLES,
        DRAWN,
        config=CONFIG,
    output:
        OUT / "report.html",
    params:
        python=PYTHON,
    log:
        OUT / "logs/figures/report.log",
    conda:
        TOOLS
    localrule: True
    shell:
        "{params.python:q} -m continent_bench.figures.job {input.config:q} report > {log:q} 2>&1"
