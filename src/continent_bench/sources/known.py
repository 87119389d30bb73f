"""The sources by the names that the config gives them, and the runs and files of an experiment."""

from continent_bench.settings.schema import Experiment
from continent_bench.sources.authors import Authors
from continent_bench.sources.cdt import Cdt
from continent_bench.sources.chamber import Chamber
from continent_bench.sources.files import Files
from continent_bench.sources.reged import Reged
from continent_bench.sources.sachs import Sachs
from continent_bench.sources.simulated import Simulated
from continent_bench.sources.source import Run, Source

SOURCES: dict[str, Source] = {
    "simulated": Simulated(),
    "files": Files(),
    "cdt": Cdt(),
    "authors": Authors(),
    "reged": Reged(),
    "sachs": Sachs(),
    "chamber": Chamber(),
}


def runs(design: Experiment, seed: int) -> list[Run]:
    """The runs of one seed."""
    cells = SOURCES[design.source].cells(design, seed)
    return [Run(design.name, design.source, cell.mechanism, cell.noise, cell.d, seed) for cell in cells]


def needed_files(design: Experiment, run: Run) -> list[str]:
    return SOURCES[run.source].public_files(design, run)


def source_of(design: Experiment) -> Source:
    return SOURCES[design.source]


def plugin_files(design: Experiment) -> list:
    return []
