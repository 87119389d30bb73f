"""Metrics, mechanisms and data sources are found by where their files lie, so adding one edits nothing central."""

import ast
import sys
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Literal

from continent_bench.settings.paths import PACKAGE
from continent_bench.settings.registry import parse

Kind = Literal["metrics", "mechanisms", "sources"]

# Ours lie in these packages. A user's lie in a folder of the kind's name, inside the `plugin_folder`.
HOMES: dict[Kind, str] = {
    "metrics": "scoring/measures",
    "mechanisms": "sources/functions",
    "sources": "sources/origins",
}


@cache
def files(kind: Kind, plugin_folder: str = "") -> dict[str, Path]:
    """By name, which is the file's stem. A leading underscore marks shared code. A user's file replaces ours."""
    folders = [PACKAGE / HOMES[kind]]
    if plugin_folder:
        folders.append(Path(plugin_folder, kind))
    return {file.stem: file for folder in folders for file in sorted(folder.glob("[!_]*.py"))}


def descriptions(kind: Kind, plugin_folder: str = "") -> dict[str, str]:
    """The first line of each file's docstring."""
    docstrings = {name: ast.get_docstring(parse(file)) for name, file in files(kind, plugin_folder).items()}
    return {name: (text or name).splitlines()[0] for name, text in docstrings.items()}


def marked(kind: Kind, flag: str, plugin_folder: str = "") -> list[str]:
    """Those whose file has the line `FLAG = True`."""
    trees = {name: parse(file) for name, file in files(kind, plugin_folder).items()}
    return [name for name, tree in trees.items() if f"{flag} = True" in map(ast.unparse, tree.body)]


@cache
def load(kind: Kind, name: str, plugin_folder: str = "") -> ModuleType:
    """Only the plug-ins that are used are imported."""
    file = files(kind, plugin_folder)[name]
    if file.is_relative_to(PACKAGE):
        return import_module(".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts))
    sys.path.append(str(file.parent))  # it may import the files beside it
    spec = spec_from_file_location(f"user_{kind}_{name}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)  # dataclasses look their module up there
    spec.loader.exec_module(module)
    return module
