"""The code behind a result: the files that plain imports lead to, each hashed whole, and the packages they wrap."""

import ast
import hashlib
import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.machinery import PathFinder
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

from continent_bench.settings.paths import LIBRARY, PACKAGE, PYTHON

DIGITS = 16  # 64 bits: enough to tell one version from the next
# Settings reach a job as parameters, and public files are pinned by their checksums. So these decide no result.
INERT = (PACKAGE / "settings", PACKAGE / "sources/downloads.py")
# The lock file has other versions of these for other Pythons, and they serve a method without being it.
NUMERICAL_BASE = {"networkx", "numba", "numpy", "pandas", "scipy", "sklearn"}

Folders = tuple[str, ...]  # in which imports are looked for


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:DIGITS]


@dataclass(frozen=True)
class Code:
    files: frozenset[Path] = frozenset()
    packages: frozenset[str] = frozenset()  # each with its version

    def __or__(self, other: "Code") -> "Code":
        return Code(self.files | other.files, self.packages | other.packages)

    @cached_property
    def hash(self) -> str:
        """It does not depend on where the files lie."""
        contents = sorted(f"{file.name} {digest(file.read_bytes())}" for file in self.files)
        return digest(json.dumps([contents, sorted(self.packages)]).encode())

    @cached_property
    def modules(self) -> list[str]:
        """As a rule takes them for its input."""
        return sorted(str(file) for file in self.files if file.suffix == ".py")


def code_of(*files: Path) -> Code:
    """Of Python files that a job loads. They may import what is installed, and what lies beside them."""
    return _joined(_reached(file, (*_installed_folders(), str(file.parent))) for file in files)


def code_of_rule(rule: Path) -> Code:
    """Of a rule, the files beside it that it names, and what those import."""
    text = rule.read_text("utf-8")
    named = [rule.parent / name for name in re.findall(r"""["']([\w./ -]{1,200})["']""", text)]
    named += [PACKAGE / f"methods/{name}.py" for name in re.findall(r"""python_method\(["'](\w+)""", text)]
    files = [file for file in named if file.is_file()]
    has_environment = re.search(r"python_with|conda_with|conda:", text)
    folders = (str(rule.parent), *(_editable_folders(files) if has_environment else _installed_folders()))
    return Code(frozenset([rule])) | _joined(_reached(file, folders) for file in files)


def _editable_folders(files: list[Path]) -> Iterator[str]:
    """Where the packages lie that an environment installs with `-e`."""
    for file in files:
        if file.suffix in (".txt", ".yaml", ".yml"):
            for project in re.findall(r"(?m)^[\s-]*(?:-e|--editable) +([^\s\[]+)", file.read_text("utf-8")):
                yield from (str(file.parent / project / layout) for layout in ("src", ""))


@cache
def _installed_folders() -> Folders:
    """As a job has them. This process may have more, since Snakemake adds the folder of every Snakefile."""
    return tuple(json.loads(subprocess.check_output([*PYTHON, "-c", "import json, sys; print(json.dumps(sys.path))"])))


def _joined(parts: Iterable[Code]) -> Code:
    whole = Code()
    for part in parts:
        whole |= part
    return whole


@cache
def _reached(entry: Path, folders: Folders) -> Code:
    found, waiting = Code(frozenset([entry])), [entry]
    while waiting:
        file = waiting.pop()
        for module in _imports(file):
            if module.partition(".")[0] in (LIBRARY.name, PACKAGE.name):
                imported = _our_module(module)
            elif not file.is_relative_to(LIBRARY):  # what the library builds on is its numerical base
                imported = _other_package(module.partition(".")[0], folders)
            else:
                continue
            waiting += imported.files - found.files
            found |= imported
    return found


@cache
def _imports(file: Path) -> list[str]:
    """Wherever they stand in the file. In `from a import b`, b may be a module too."""
    try:
        nodes = ast.walk(ast.parse(file.read_bytes())) if file.suffix == ".py" else ()
    except SyntaxError:  # a run that needs this file fails, and says why
        return []
    modules = []
    for node in nodes:
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    return modules


@cache
def _our_module(module: str) -> Code:
    """Just its own file, since no package of ours imports its modules along with itself."""
    stem = PACKAGE.parent.joinpath(*module.split("."))
    files = [file for file in (stem.with_suffix(".py"), stem / "__init__.py") if file.is_file()]
    return Code(frozenset(file for file in files if not any(map(file.is_relative_to, INERT))))


@cache
def _other_package(name: str, folders: Folders) -> Code:
    """An installed package counts by its version. Any other counts whole, with its data and its compiled parts."""
    if name in NUMERICAL_BASE or name in sys.stdlib_module_names:
        return Code()
    specs = (finder.find_spec(name, folders if finder is PathFinder else None) for finder in sys.meta_path)
    spec = next(filter(None, specs), None)
    if spec is None:
        return Code()
    places = [Path(place) for place in spec.submodule_search_locations or [str(spec.origin)]]
    is_installed = all(place.parent.name in ("site-packages", "dist-packages") for place in places)
    if is_installed and name in _distributions():
        return Code(packages=frozenset(map(_version, _distributions()[name])))
    return Code(frozenset(file for place in places for file in _files_in(place)))


def _files_in(place: Path) -> Iterator[Path]:
    if place.is_file():
        yield place
    elif place.is_dir() and place.name != "__pycache__":
        yield from (file for inner in place.glob("[!.]*") for file in _files_in(inner))


def _version(name: str) -> str:
    """A package from a folder or a repository may change under one version. Its record has the hashes of its files."""
    installed = distribution(name)
    is_direct = installed.read_text("direct_url.json") is not None
    record = digest(str(installed.read_text("RECORD")).encode()) if is_direct else ""
    return f"{name} {installed.version} {record}"


_distributions = cache(packages_distributions)
