"""Load the config, and check all of it before any job starts. That takes the methods, the sources and the streams."""

import re
from collections.abc import Sequence
from pathlib import Path

from continent_bench.running.method_sweeps import variants
from continent_bench.settings import plugins
from continent_bench.settings.checks import check_method
from continent_bench.settings.compose import Override, compose_config
from continent_bench.settings.errors import require, require_among
from continent_bench.settings.paths import PACKAGE
from continent_bench.settings.schema import CORE_METRICS, DEFAULT, Config
from continent_bench.streams.checks import complete_and_check


def load_config(preset: str, overrides: Sequence[Override] = (), file: str = "", base: str = ".") -> Config:
    """The checked config. `experiment` and `method` hold just the entries that are to run, in their order.

    The user's `file` goes above the preset and below the overrides. Paths are relative to `base`.
    """
    config = compose_config(preset, overrides, Path(base, file) if file else None)
    folder = Path(base).resolve()
    _find_folders(config, folder)
    _settle_lists(config)
    _settle_methods(config)  # first, as a method may name experiments that are not to run
    _settle_experiments(config, folder)
    _settle_comparisons(config)
    return config


def _find_folders(config: Config, base: Path) -> None:
    config.method_folder = _folder("method_folder", config.method_folder, base)
    config.plugin_folder = _folder("plugin_folder", config.plugin_folder, base)
    for design in config.experiment.values():
        design.plugin_folder = _folder("plugin_folder", design.plugin_folder, base)


def _folder(key: str, given: str, base: Path) -> str:
    if not given:
        return ""
    require((base / given).is_dir(), key, "a folder", str(base / given))
    return str(base / given)


def _settle_lists(config: Config) -> None:
    config.add_experiments = _studies_named(config.add_experiments, config)
    config.experiments = _studies_named(config.experiments + config.add_experiments, config)
    for added in (config.method[name] for name in config.add_methods if name not in config.methods):
        if not (added.max_d or added.limit_d):
            added.max_d = config.added_max_d
    config.methods = _without_repeats(config.methods + config.add_methods)
    require(config.experiments, "experiments", "at least one", [])
    require(config.methods, "methods", "at least one", [])
    require_among("experiments", config.experiments, config.experiment)
    require_among("stored_only", config.stored_only, config.method)
    for name in [*config.experiment, *config.method]:  # they become parts of paths
        require(re.fullmatch(r"\w+", name, re.ASCII), "a name", "letters, digits and underscores", name)


def _studies_named(names: list[str], config: Config) -> list[str]:
    """A figure's stem, such as stream_kinds, stands for the experiments in that figure."""
    studies = []
    for name in names:
        in_figure = [study for study, design in config.experiment.items() if design.figure == name]
        is_stem = in_figure and name not in config.experiment
        studies += in_figure if is_stem else [name]
    return _without_repeats(studies)


def _without_repeats(names: list[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _settle_methods(config: Config) -> None:
    for name, method in config.method.items():
        method.module = method.module or name
        method.label = method.label or name
        if method.experiments:
            method.experiments = _studies_named(method.experiments, config)
        method.seeds_in = {own: n for stem, n in method.seeds_in.items() for own in _studies_named([stem], config)}
        check_method(name, config)
    chosen = [variants(name, config.method[name]) for name in config.methods]
    config.method = {name: method for own in chosen for name, method in own.items()}


def _settle_comparisons(config: Config) -> None:
    """Without a choice, the leads are those of our default or, where that does not run, of the first method.

    A swept method stands for its first combination.
    """
    wanted = config.focus or (DEFAULT if DEFAULT in config.methods else config.methods[0])
    config.focus = next((name for name, method in config.method.items() if method.swept_from == wanted), wanted)
    require_among("focus", [config.focus], config.method)
    plugged = plugins.files("metrics", config.plugin_folder)
    require_among("lead_metric", [config.lead_metric] if config.lead_metric else [], [*CORE_METRICS, *plugged])
    require_among("draw_metrics", config.draw_metrics, [*CORE_METRICS, *plugged])
    users = [name for name, file in plugged.items() if not file.is_relative_to(PACKAGE)]
    config.draw_metrics = _without_repeats([*config.draw_metrics, *users])


def _settle_experiments(config: Config, base: Path) -> None:
    config.experiment = {study: config.experiment[study] for study in config.experiments}
    for study, design in config.experiment.items():
        design.name = design.name or study
        design.title = design.title or study
        design.figure = design.figure or study
        design.sweep = design.sweep or config.sweep
        complete_and_check(f"experiment.{study}", design, base)
        require(
            design.watched_seeds is None or design.watched_seeds >= 0,
            f"experiment.{study}.watched_seeds",
            "at least 0",
            design.watched_seeds,
        )
