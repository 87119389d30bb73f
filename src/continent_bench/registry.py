"""Methods are found by where their files lie. Their source is read, not imported, so planning stays fast."""

import ast
import hashlib
from functools import cache
from pathlib import Path

from continent_bench.schema import ConfigError

PACKAGE = Path(__file__).parent


def workflow_root() -> Path:
    """The folder with the Snakefile: inside an installed wheel, or else at the top of the checkout."""
    return PACKAGE if (PACKAGE / "Snakefile").exists() else PACKAGE.parents[1]


@cache
def methods(folder: str = "") -> dict[str, Path]:
    """Each method's file: a Python module, or a Snakemake rule (.smk)."""
    files = [*PACKAGE.glob("methods/[!_]*.py"), *workflow_root().glob("workflow/methods/*.smk")]
    for pattern in ("[!_]*.py", "*.smk") if folder else ():  # a rule's own script gives way to the rule
        files += Path(folder).glob(pattern)
    return dict(sorted({path.stem: path for path in files}.items()))


def settings(file: Path) -> dict[str, list[object]]:
    """The keyword-only arguments of a method's `run`, each with its choices if it is annotated as a Literal."""
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError as error:
        raise ConfigError(f"{file}, line {error.lineno}: {error.msg}") from None
    arguments = [a for f in tree.body if isinstance(f, ast.FunctionDef) and f.name == "run" for a in f.args.kwonlyargs]
    return {argument.arg: _choices(argument.annotation) for argument in arguments}


def _choices(annotation: ast.expr | None) -> list[object]:
    if isinstance(annotation, ast.Subscript) and ast.unparse(annotation.value) == "Literal":
        return [node.value for node in ast.walk(annotation.slice) if isinstance(node, ast.Constant)]
    return []


@cache
def fingerprint(path: Path, within: str = "continent") -> str:
    """A hash of a module's code and of the code that it imports from packages whose names begin with `within`.

    Comments and layout do not count, and nor does the schema, whose values reach a job as parameters.
    """
    trees: dict[Path, str] = {}
    waiting = [path]
    while waiting:
        if (file := waiting.pop()) not in trees:
            tree = ast.parse(file.read_bytes())
            trees[file] = ast.unparse(tree)
            names = {name for node in ast.walk(tree) for name in _imported(node) if name.startswith(within)}
            waiting += [found for name in names for found in _own_files(name) if found != PACKAGE / "schema.py"]
    return hashlib.sha256("".join(sorted(trees.values())).encode()).hexdigest()[:16]


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def _own_files(module: str) -> list[Path]:
    stem = PACKAGE.parent.joinpath(*module.split("."))
    return [file for file in (stem.with_suffix(".py"), stem / "__init__.py") if file.is_file()]
