"""Imports run one way. docs/architecture.md gives the same order, with its reasons."""

import ast
from pathlib import Path

import networkx as nx
import pytest

SOURCE = Path(__file__).parents[1] / "src"

# A stage may import from the lines above its own. Stages that share a line do not know each other.
STAGES = [
    "continent.core",
    "continent.data",
    "continent.model",
    "continent.search",
    "continent.default continent.paper",
    "continent.stream",
    "continent.answers continent.storage",
    "continent.report",
    "continent.estimator continent.explain continent.plots",
    "continent",
    "continent.cli",
    "continent_bench",
    "continent_bench.answers",
    "continent_bench.methods continent_bench.settings",
    "continent_bench.sources",
    "continent_bench.streams",
    "continent_bench.running",
    "continent_bench.scoring",
    "continent_bench.figures",
    "continent_bench.cli",
    "continent_bench.costs continent_bench.downloads continent_bench.snapshot",
]
LEVELS = {stage: level for level, line in enumerate(STAGES) for stage in line.split()}


def name_of(file):
    return ".".join(file.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")


FILES = {name_of(file): file for file in SOURCE.rglob("*.py")}


def stage_of(module):
    return ".".join(module.split(".")[:2])


def imported_by(node):
    """Imports inside functions count too. Those for the type checker alone never run, and do not."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        assert node.level == 0, "imports are absolute"
        for alias in node.names:
            submodule = f"{node.module}.{alias.name}"
            yield submodule if submodule in FILES else node.module
    if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
        yield from (argument.value for argument in node.args if isinstance(argument, ast.Constant))
    for child in ast.iter_child_nodes(node):
        yield from imported_by(child)


@pytest.fixture(scope="module")
def imports():
    pairs = [(name, other) for name, file in FILES.items() for other in imported_by(ast.parse(file.read_bytes()))]
    return [(name, other) for name, other in pairs if other.startswith("continent")]


def test_every_module_is_in_a_stage():
    assert {stage_of(name) for name in FILES} == set(LEVELS)


def against_the_order(imports):
    across = [(name, other) for name, other in imports if stage_of(name) != stage_of(other)]
    return [(name, other) for name, other in across if LEVELS[stage_of(other)] >= LEVELS[stage_of(name)]]


def test_a_stage_imports_only_from_those_before_it(imports):
    assert against_the_order(imports) == []


@pytest.mark.parametrize(
    "line",
    [
        "import continent.search.order",
        "from continent.search.order import Order",
        "from continent.search import order",
        "from continent import Continent",
        "def late():\n    from continent.search import order",
        "import_module('continent.search.order')",
    ],
)
def test_an_import_against_the_order_would_be_seen(line):
    imports = [("continent.model.score", other) for other in imported_by(ast.parse(line))]
    assert len(against_the_order(imports)) == 1


def test_no_modules_import_each_other(imports):
    assert list(nx.simple_cycles(nx.DiGraph(imports))) == []
