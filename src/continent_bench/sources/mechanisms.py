"""What a mechanism is, and how one is found by its name."""

from collections.abc import Callable

from numpy.random import Generator

from continent_bench.answers import Rows
from continent_bench.settings import plugins

Function = Callable[[Rows], Rows]  # its argument has mean 0 and variance 1
Mechanism = Callable[[Generator], Function]  # it draws the function of one edge


def mechanism_named(name: str, plugin_folder: str = "") -> Mechanism:
    return plugins.load("mechanisms", name, plugin_folder).draw
