# The names that rules may use, ours and a user's alike.

from pathlib import Path

from continent_bench.settings.paths import PACKAGE

EPISODES = str(OUT / "episodes/{study}/{seeds}.npz")
TOOLS = str(Path(workflow.basedir, "workflow", "envs", "tools.yaml"))
requirements = {}  # by environment: the file that it is built from


def beside(name):
    """A file next to the rule that names it."""
    return str(Path(workflow.current_basedir.get_path_or_uri(secret_free=True), name))


def python_with(name):
    """The Python of a virtual environment that is built from this requirements file, next to the rule."""
    requirements[Path(name).stem] = beside(name)
    return str(OUT / "environments" / Path(name).stem / "bin" / "python")


def conda_with(name, program):
    """A program in a conda environment that is built from this environment file, next to the rule."""
    requirements[Path(name).stem, "conda"] = beside(name)
    return str(OUT / "environments" / "conda" / Path(name).stem / program)


def python_method(name):
    """The file of one of our Python methods, for a rule whose script builds on it."""
    return str(PACKAGE / "methods" / f"{name}.py")


def minutes(first):
    """A job's time on a cluster, which grows with each attempt."""
    return lambda wildcards, attempt: costs.on_attempt(first, attempt)


def used_files(input):
    """The inputs under `uses`: a rule's script reads them, and they are no part of its command."""
    files = input.get("uses", [])
    return [files] if isinstance(files, str) else files


def unnoted(function):
    """A param whose change reruns nothing, such as a limit or a path. Snakemake skips those that may follow `input`."""
    return lambda wildcards, input: function(wildcards)
