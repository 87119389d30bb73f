"""An experiment's source, found by its name, and the runs and files that follow from it."""

from pathlib import Path

from continent_bench.settings import plugins
from continent_bench.settings.schema import Experiment
from continent_bench.sources.source import Run, Source


def source_named(name: str, plugin_folder: str = "") -> Source:
    return plugins.load("sources", name, plugin_folder).SOURCE


def source_of(design: Experiment) -> Source:
    return source_named(design.source, design.plugin_folder)


def plugin_files(design: Experiment) -> list[Path]:
    """The file of the source, and those of the mechanisms that it draws from. No static import leads to them."""
    sources = plugins.files("sources", design.plugin_folder)
    mechanisms = plugins.files("mechanisms", design.plugin_folder)
    used = source_of(design).used_mechanisms(design)
    return [sources[design.source], *(mechanisms[name] for name in used)]


def runs(design: Experiment, seed: int) -> list[Run]:
    """The runs of one seed."""
    cells = source_of(design).cells(design, seed)
    return [Run(design.name, design.source, cell.mechanism, cell.noise, cell.d, seed) for cell in cells]


def needed_files(design: Experiment, run: Run) -> list[str]:
    return source_named(run.source, design.plugin_folder).public_files(design, run)
