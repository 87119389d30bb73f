# The names that the rule of a method may use, ours and a user's alike.

EPISODES = str(OUT / "episodes/{study}/{seeds}.npz")
requirements = {}  # by environment: the file that it is built from


def python_with(name):
    """The Python of a virtual environment that is built from this requirements file, next to the rule."""
    requirements[Path(name).stem] = beside(name)
    return str(OUT / "environments" / Path(name).stem / "bin" / "python")


def conda_with(name, program):
    """A program in a conda environment that is built from this environment file, next to the rule."""
    requirements[Path(name).stem, "conda"] = beside(name)
    return str(OUT / "environments" / "conda" / Path(name).stem / program)


def beside(name):
    """A file next to the rule that names it."""
    return str(rule_file.parent / name)


def python_method(name):
    """The file of one of our Python methods, for a rule whose script builds on it."""
    return str(PACKAGE / "methods" / f"{name}.py")


def scripts(wildcards, input):
    """The inputs after the program. Those under `uses` are only read by the script, and are no part of the command."""
    used = input.get("uses", [])
    return [file for file in input[2:] if file not in ([used] if isinstance(used, str) else used)]
