"""These tests are a program written against release 0.1.0. They must pass on it, and on every later version.
Only test_format2.py asks for more: it holds later versions to the files of that format.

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


@pytest.fixture(scope="session")
def lost_names():
    """The released modules, functions and classes of a package that no longer import."""

    def find(package):
        statements = (FIXTURES / f"{package}.txt").read_text().splitlines()
        assert statements
        lost = []
        for statement in statements:
            try:
                exec(statement, {})
            except ImportError as error:
                lost.append(f"{statement}: {error}")
        return lost

    return find
