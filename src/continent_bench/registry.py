"""Methods are found by where their files lie. Their source is read, not imported, so planning stays fast."""

import ast
import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent


def workflow_root() -> Path:
    """The folder with the Snakefile: inside an installed wheel, or else at the top of the checkout."""
    return PACKAGE if (PACKAGE / "Snakefile").exists() else PACKAGE.parents[1]


def modules() -> dict[str, Path]:
    return {path.stem: path for path in sorted((PACKAGE / "methods").glob("[!_]*.py"))}


def settings(module: str) -> dict[str, list[object]]:
    """The keyword-only arguments of a method's `run`, each with its choices if it is annotated as a Literal."""
    tree = ast.parse(modules()[module].read_bytes())
    arguments = [a for f in tree.body if isinstance(f, ast.FunctionDef) and f.name == "run" for a in f.args.kwonlyargs]
    return {argument.arg: _choices(argument.annotation) for argument in arguments}


def _choices(annotation: ast.expr | None) -> list[object]:
    if isinstance(annotation, ast.Subscript) and ast.unparse(annotation.value) == "Literal":
        return [node.value for node in ast.walk(annotation.slice) if isinstance(node, ast.Constant)]
    return []


@cache
def fingerprint(path: Path) -> str:
    """A hash of a module's code and of all this project's code that it imports. Comments and layout do not count."""
    trees: dict[Path, str] = {}
    waiting = [path]
    while waiting:
        if (file := waiting.pop()) not in trees:
            tree = ast.parse(file.read_bytes())
            trees[file] = ast.unparse(tree)
            waiting += [found for node in ast.walk(tree) for name in _imported(node) for found in _own_files(name)]
    return hashlib.sha256("".join(sorted(trees.values())).encode()).hexdigest()[:16]


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def _own_files(module: str) -> list[Path]:
    stem = PACKAGE.parent.joinpath(*module.split("."))
    candidates = (stem.with_suffix(".py"), stem / "__init__.py") if module.startswith("continent") else ()
    return [file for file in candidates if file.is_file()]
