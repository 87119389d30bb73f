"""Methods are found by where their files lie. Their source is read, not imported, so planning stays fast."""

import ast
from functools import cache
from pathlib import Path

from continent_bench.settings.errors import ConfigError
from continent_bench.settings.paths import PACKAGE, ROOT

MODULES = "[!_]*.py"  # a leading underscore marks code that methods share
RULES = "*.smk"


@cache
def methods(folder: str = "") -> dict[str, Path]:
    """Each method's file: a Python module, or a Snakemake rule (.smk). `folder` is the user's."""
    places = [(PACKAGE / "methods", MODULES), (ROOT / "workflow/methods", RULES)]
    if folder:
        places += [(Path(folder), MODULES), (Path(folder), RULES)]
    # Of two files with one stem the later wins, so a rule's own script gives way to the rule.
    files = {file.stem: file for place, pattern in places for file in place.glob(pattern)}
    return dict(sorted(files.items()))


@cache
def settings(file: Path) -> dict[str, list[object]]:
    """The keyword-only arguments of a method's `run`, each with its choices if it is annotated as a Literal."""
    arguments = []
    for statement in parse(file).body:
        if isinstance(statement, ast.FunctionDef) and statement.name == "run":
            arguments += statement.args.kwonlyargs
    return {argument.arg: _choices(argument.annotation) for argument in arguments}


def parse(file: Path) -> ast.Module:
    try:
        return ast.parse(file.read_bytes())
    except SyntaxError as error:
        raise ConfigError(f"{file}, line {error.lineno}: {error.msg}") from None


def _choices(annotation: ast.expr | None) -> list[object]:
    if isinstance(annotation, ast.Subscript) and ast.unparse(annotation.value) == "Literal":
        return [node.value for node in ast.walk(annotation.slice) if isinstance(node, ast.Constant)]
    return []
