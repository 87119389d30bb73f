# For a method whose packages clash with ours. Unlike `conda:`, these need no option, and the first needs no conda.

requirements = {}  # by environment: the file that it is built from


def python_with(name):
    """The Python of a virtual environment that is built from this requirements file, next to the rule."""
    requirements[Path(name).stem] = beside(name)
    return str(OUT / "environments" / Path(name).stem / "bin" / "python")


def conda_with(name, program):
    """A program in a conda environment that is built from this environment file, next to the rule."""
    requirements[Path(name).stem, "conda"] = beside(name)
    return str(OUT / "environments" / "conda" / Path(name).stem / program)


rule environment:
    wildcard_constraints:
        name=r"[\w.-]+",
    input:
        lambda w: requirements[w.name],
    output:
        OUT / "environments/{name}/bin/python",
    log:
        OUT / "logs/environments/{name}.log",
    conda:
        TOOLS
    localrule: True
    shell:
        "{PYTHON:q} -m continent_bench.running.environments {input:q} {output:q} > {log:q} 2>&1"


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
