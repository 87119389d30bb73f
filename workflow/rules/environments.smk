# For a method whose packages clash with ours. Unlike `conda:`, these need no option, and the first needs no conda.


rule environment:
    wildcard_constraints:
        name=r"[\w.-]+",
    input:
        lambda w: requirements[w.name],
    output:
        OUT / "environments/{name}/bin/python",
    params:
        python=PYTHON,
    log:
        OUT / "logs/environments/{name}.log",
    conda:
        TOOLS
    localrule: True
    shell:
        "{params.python:q} -m continent_bench.running.environments {input:q} {output:q} > {log:q} 2>&1"


use rule environment as conda_environment with:
    wildcard_constraints:
        name=r"[\w.-]+",
        program=r"[\w.+-]+",
    input:
        lambda w: requirements[w.name, "conda"],
    output:
        OUT / "environments/conda/{name}/{program}",
    log:
        OUT / "logs/environments/conda/{name}/{program}.log",
    localrule: True
