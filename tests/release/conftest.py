"""These tests are a program that follows the user docs of the last release, and opens the models of every release.

They ask for at least the released keys, columns and files, on data whose answer is plain. Only `Continent.paper()` is
held to its numbers. The files named test_workflow*.py need the extra [bench]; the others do not.
"""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture(scope="session")
def samples():
    """The tables from which the stored models were made, and the way in which they were described."""
    return SimpleNamespace(**runpy.run_path(str(FIXTURES / "samples.py")))


@pytest.fixture(scope="session")
def table(samples):
    return samples.table
