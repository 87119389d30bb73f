"""Where the package and the workflow's files lie."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def workflow_root() -> Path:
    """The folder with the Snakefile: inside an installed wheel, or else at the top of the checkout."""
    in_wheel = (PACKAGE / "Snakefile").exists()
    return PACKAGE if in_wheel else PACKAGE.parents[1]
