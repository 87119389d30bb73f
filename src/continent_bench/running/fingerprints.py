"""Hashes of code and data. A job takes them as parameters, so Snakemake reruns it when one changes."""

import ast
import hashlib
from functools import cache
from pathlib import Path

from continent_bench.settings.paths import PACKAGE

SCHEMA = PACKAGE / "settings/schema.py"
DIGITS = 16  # 64 bits: enough to tell one version from the next


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:DIGITS]


def code(module: str) -> str:
    """The fingerprint of one of the workflow's own modules, so that editing it reruns its jobs."""
    return fingerprint(PACKAGE / module, "continent_bench")


@cache
def fingerprint(path: Path, within: str = "continent") -> str:
    """A hash of a module's code and of the code that it imports from packages whose names begin with `within`.

    Comments and layout do not count, and nor does the schema, whose values reach a job as parameters.
    """
    sources: dict[Path, str] = {}
    waiting = [path]
    while waiting:
        file = waiting.pop()
        if file in sources:
            continue
        tree = ast.parse(file.read_bytes())
        sources[file] = ast.unparse(tree)
        for module in _imports(tree):
            if module.startswith(within):
                waiting += _files_of(module)
    return digest("".join(sorted(sources.values())).encode())


def _imports(tree: ast.AST) -> set[str]:
    """Every name that may be an imported module. In `from a import b`, both a and a.b may be."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names.add(f"{node.module}")
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return names


def _files_of(module: str) -> list[Path]:
    stem = PACKAGE.parent.joinpath(*module.split("."))
    candidates = (stem.with_suffix(".py"), stem / "__init__.py")
    return [file for file in candidates if file.is_file() and file != SCHEMA]
