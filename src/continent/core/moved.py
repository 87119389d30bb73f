"""Keep a released import path working after its code has moved, without a file that stands in for it."""

import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType


def keep_importable(moves: Mapping[str, Sequence[str]]) -> None:
    """By old module: the modules that now hold its names. Nothing is imported until an old path is."""
    sys.meta_path.append(_OldPaths(moves))


class _OldPaths(MetaPathFinder, Loader):
    def __init__(self, moves: Mapping[str, Sequence[str]]) -> None:
        self.moves = moves

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.moves:
            return None
        has_modules = any(old.startswith(f"{name}.") for old in self.moves)
        return ModuleSpec(name, self, is_package=has_modules)

    def exec_module(self, module: ModuleType) -> None:
        for home in self.moves[module.__name__]:
            names = vars(import_module(home))
            vars(module).update({name: value for name, value in names.items() if not name.startswith("_")})
