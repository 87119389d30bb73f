"""The benchmark's commands: `reproduce`, `replay` and `export`. Each imports its dependencies only when it runs."""

import argparse
import shlex
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

Command = Callable[[argparse.Namespace], int]


def register(commands: Any) -> None:
    summary = "regenerate the paper's figures and tables"
    parser = commands.add_parser("reproduce", help=summary, description=summary.capitalize())
    parser.add_argument(
        "overrides", nargs="*", metavar="HYDRA_OVERRIDE", help="such as seeds=3 or 'methods=[continent,ges]'"
    )
    parser.add_argument(
        "--preset", default="", help="quick (the default), paper, extended or mini; with --from, the snapshot's"
    )
    parser.add_argument(
        "--from", dest="snapshot", default="", metavar="DIR", help="take every run that this snapshot holds from there"
    )
    parser.add_argument(
        "--trust", default="", metavar="A,B", help="take these methods' published runs although their code has changed"
    )
    parser.add_argument("--out", default="", metavar="DIR", help="where the results go (default: results/PRESET)")
    parser.add_argument("--config", default="", metavar="FILE", help="a YAML file of settings, above the preset's")
    parser.add_argument(
        "--profile", default="local", help="local (the default), slurm, or a Snakemake profile's folder"
    )
    parser.add_argument("--retry-failed", action="store_true", help="run the failed runs again")
    parser.add_argument("--cores", type=int, help="how many cores to use (default: all)")
    parser.add_argument(
        "--snakemake", action="append", default=[], metavar="OPTIONS", help="passed on, such as --snakemake=--dry-run"
    )
    parser.set_defaults(run=partial(_guarded, _reproduce))

    replay = _about_one_run(commands, "replay", "make one run of the evaluation again, in the foreground", _replay)
    replay.add_argument("--pdb", action="store_true", help="open Python's debugger where the method raises an error")
    export = _about_one_run(commands, "export", "write one run's episodes, truth and answer as CSV files", _export)
    export.add_argument("--out", type=Path, required=True, metavar="DIR", help="where the files go")


def _about_one_run(commands: Any, name: str, summary: str, run: Command) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:])
    parser.add_argument("results", type=Path, help="a results folder, or a snapshot")
    parser.add_argument("name", metavar="run", help="its name, as in the column `run` of runs.csv")
    parser.set_defaults(run=partial(_guarded, run))
    return parser


def _guarded(run: Command, options: argparse.Namespace) -> int:
    from continent_bench.settings.errors import ConfigError
    from continent_bench.sources.downloads import DataError

    try:
        return run(options)
    except ModuleNotFoundError as error:
        print(f"error: {error.name} is not installed; this command needs the package's extra [bench]", file=sys.stderr)
    except (ConfigError, DataError) as error:
        print(f"error: {error}", file=sys.stderr)
    return 2


def _reproduce(options: argparse.Namespace) -> int:
    from continent_bench.cli.reproduce import reproduce
    from continent_bench.running.request import Request

    request = Request(
        preset=options.preset,
        overrides=options.overrides,
        file=options.config,
        out=options.out,
        snapshot=options.snapshot,
        retry=options.retry_failed,
        trusted=[name for name in options.trust.split(",") if name],
    )
    passed_on = [word for group in options.snakemake for word in shlex.split(group)]
    cores = ["--cores", str(options.cores)] if options.cores else []
    return reproduce(request, options.profile, [*cores, *passed_on])


def _replay(options: argparse.Namespace) -> int:
    from continent_bench.cli.replay import replay

    return replay(options.results, options.name, options.pdb)


def _export(options: argparse.Namespace) -> int:
    from continent_bench.cli.replay import export

    return export(options.results, options.name, options.out)
