"""The `continent` command: its options. What the commands do is in commands.py."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import entry_points, version
from pathlib import Path
from typing import Any

from continent import commands
from continent.errors import InputError
from continent.files.splitting import PERIODS
from continent.output.text import visible


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return options.run(options)
    except InputError as error:
        print(f"error: {visible(error)}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"error: {visible(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="continent", description="Causal discovery for data that arrives in episodes."
    )
    parser.add_argument("--version", action="version", version=version("continent-causal"))
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for run in (commands.fit, commands.update, commands.assign):
        command = subparsers.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        command.set_defaults(run=run)
        if run is not commands.fit:
            command.add_argument("out", type=Path, metavar="DIR", help="the saved model")
        command.add_argument("files", nargs="+", type=Path, metavar="FILE", help="CSV, TSV, Parquet or xlsx")
        command.add_argument("--json", action="store_true", help="print the answer as JSON")
        if run is commands.fit:
            _fit_options(command)
        else:
            command.add_argument("--exclude", **NAMES, help="new columns to leave out")
            command.epilog = "Files are read and split as `fit` was told to, unless an option here says otherwise."
        _reading_options(command)
    for plugin in entry_points(group="continent.commands"):  # the benchmark's, so the library need not know it
        plugin.load()(subparsers)
    return parser


NAMES: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "COLUMN"}
EDGE: dict[str, Any] = {"nargs": 2, "action": "append", "default": [], "metavar": ("CAUSE", "EFFECT")}


def _fit_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--out", type=Path, required=True, metavar="DIR", help="where the model and its report go")
    command.add_argument("--force", action="store_true", help="replace a model that is already there")
    command.add_argument("--columns", **NAMES, help="use just these columns (default: all that hold numbers)")
    command.add_argument("--exclude", **NAMES, help="leave these columns out")
    group = command.add_argument_group("prior knowledge (each may be repeated)")
    group.add_argument("--forbid", **EDGE, help="an edge that must not be there")
    group.add_argument("--require", **EDGE, help="an edge that must be there")
    tier: dict[str, Any] = NAMES | {"action": "append"}
    group.add_argument("--tier", **tier, help="earliest first; no edge runs to an earlier tier")


def _reading_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("episodes (default: one per file)").add_argument
    add("--by", metavar="COLUMN", help="one episode per value of this column")
    add("--per", choices=PERIODS, help="the column holds dates: one episode per period")
    add("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y")
    add = command.add_argument_group("reading").add_argument
    add("--sep", type=_character, help="the separator (default: tab, semicolon, bar or comma, whichever fits)")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark (default: a point)")
    add("--thousands", type=_character, metavar="MARK", help="the mark between thousands (default: none)")
    add("--encoding", help="such as cp1252 or utf-16 (default: UTF-8)")
    add("--skip-rows", type=int, metavar="N", help="skip the first N lines")
    add("--header", action=argparse.BooleanOptionalAction, help="whether there is a line of names; if not: X1, X2, ...")
    add("--sheet", help="the sheet of a workbook (default: the first)")


def _character(text: str) -> str:
    if len(character := {"\\t": "\t", "tab": "\t"}.get(text, text)) != 1:
        raise argparse.ArgumentTypeError(f"expected one character, got {text!r}")
    return character
