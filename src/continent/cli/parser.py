"""The commands' options. Nothing here loads a numerical library, so `--help` answers at once."""

import argparse
import glob
import os
import re
from collections.abc import Sequence
from importlib.metadata import entry_points, version
from pathlib import Path
from typing import Any

from continent.data.periods import PERIODS

NAMES: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "COLUMN"}
TIER: dict[str, Any] = {"nargs": "+", "action": "append", "default": [], "metavar": "COLUMN"}
EDGE: dict[str, Any] = {"nargs": 2, "action": "append", "default": [], "metavar": ("CAUSE", "EFFECT")}
TARGET: dict[str, Any] = TIER | {"metavar": ("EPISODE COLUMN", "COLUMN"), "help": "these were intervened on there"}
WORDS: dict[str, Any] = {"nargs": "+", "action": "extend"}
BEFORE_FILES = ("--by", "--order-by", "--missing", "--categorical")  # files may follow the values of these
FLAG = re.compile(r"--|-[a-z]$")  # -999 and a lone dash are values

COMMANDS = {
    "fit": "Learn one causal graph from episodes, and what changed in which.",
    "update": "Add episodes to a saved model.",
    "assign": "Say whether each episode fits, differs, or has too few rows to tell, and name the suspects.",
}
SENSITIVITY = {
    "fit": "above 1, smaller changes are reported, and below 1 only larger ones (default: 1); it is saved",
    "update": "another sensitivity for all episodes, old and new (default: the model's); it is saved",
    "assign": "above 1, smaller differences count, for this call only (default: the model's)",
}
EFFECT = "Estimate the total effect of a cause on an outcome, with its 95%% interval."
WHATIF = "Say what would follow if some variables were set."


class CommandParser(argparse.ArgumentParser):
    """In `--by year month a.csv`, the option's values end at the first word after its first that names a file."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        return super().parse_known_args(_with_values_bound(args), namespace)


def _with_values_bound(words: Sequence[str]) -> list[str]:
    """Each value is tied to its option, as in `--by=year --by=month a.csv`."""
    bound: list[str] = []
    option = None
    for word in words:
        if option is None or FLAG.match(word):
            option = word if word in BEFORE_FILES else None
            bound.append(word)
        elif bound[-1] == option:
            bound[-1] = f"{option}={word}"
        elif _names_a_file(word):
            option = None
            bound.append(word)
        else:
            bound.append(f"{option}={word}")
    return bound


def _names_a_file(word: str) -> bool:
    """A point, a star and a question mark are common marks for a gap."""
    return word.strip(".*?") != "" and os.path.exists(_matching(word)[0])


def _matching(word: str) -> list[str]:
    """Windows leaves wildcards to the program. As in other shells, a word that matches nothing stays as it is."""
    return [word] if os.path.exists(word) else sorted(glob.glob(os.path.expanduser(word), recursive=True)) or [word]


class Files(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, [Path(name) for word in values for name in _matching(word)])


def make_parser() -> argparse.ArgumentParser:
    """Its result has a function `run`, which takes that result and returns the exit code."""
    about = "Causal discovery for data that arrives in episodes."
    parser = argparse.ArgumentParser(prog="continent", description=about)
    parser.add_argument("--version", action="version", version=version("continent-causal"))
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND", parser_class=CommandParser)
    for name, summary in COMMANDS.items():
        command = subparsers.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=_run, command=name)
        if name == "fit":
            _common_options(command)
            _fit_options(command)
        else:
            _saved_model_options(command)
            _common_options(command)
        if name == "update":
            command.add_argument("--target", **TARGET)
        command.add_argument("--sensitivity", type=float, metavar="X", help=SENSITIVITY[name])
        if name == "assign":
            page = "also write a page with the suspects: this .html file, or assign.html in this folder"
            command.add_argument("--out", dest="page", type=Path, metavar="PAGE", help=page)
        else:
            command.add_argument(
                "--jobs", type=int, default=1, metavar="N", help="cores to use; -1 is all (default: 1)"
            )
        _reading_options(command)
    _whatif_options(subparsers.add_parser("whatif", help=WHATIF, description=WHATIF))
    _effect_options(subparsers.add_parser("effect", help=EFFECT, description=EFFECT % ()))
    for plugin in entry_points(group="continent.commands"):  # the benchmark's, so the library need not know it
        plugin.load()(subparsers)
    return parser


def _run(options: argparse.Namespace) -> int:
    from continent.cli import commands

    runs = {"fit": commands.fit, "update": commands.update, "assign": commands.assign}
    return runs[options.command](options)


def _run_whatif(options: argparse.Namespace) -> int:
    from continent.cli.whatif import whatif

    return whatif(options)


def _run_effect(options: argparse.Namespace) -> int:
    from continent.cli.effect import effect

    return effect(options)


def _effect_options(command: argparse.ArgumentParser) -> None:
    command.set_defaults(run=_run_effect)
    add = command.add_argument
    add("out", type=Path, metavar="DIR", help="the saved model")
    add("cause", metavar="CAUSE", help="to ask is to say that it comes first")
    add("outcome", metavar="OUTCOME", help="a number, or a variable with two levels")
    add("--values", nargs=2, metavar=("A", "B"), help="B against A (default: its two values, or the mean slope)")
    add("--adjust", nargs="*", metavar="COLUMN", help="hold just these equal; name none for a randomised trial")
    add("--json", action="store_true", help="print the answer as JSON")


def _whatif_options(command: argparse.ArgumentParser) -> None:
    command.set_defaults(run=_run_whatif)
    add = command.add_argument
    add("out", type=Path, metavar="DIR", help="the saved model")
    add("--set", **WORDS, required=True, metavar="NAME=VALUE", help="a number or a level; may be repeated")
    add("--context", type=int, metavar="K", help="use this context's mechanisms (default: the usual ones)")
    add("--json", action="store_true", help="print the answer as JSON")


def _common_options(command: argparse.ArgumentParser) -> None:
    kinds = "CSV or TSV (also packed), Parquet or xlsx; wildcards such as *.csv work in any shell"
    command.add_argument("files", nargs="+", action=Files, metavar="FILE", help=kinds)
    command.add_argument("--json", action="store_true", help="print the answer as JSON")


def _saved_model_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("out", type=Path, metavar="DIR", help="the saved model")
    command.add_argument("--exclude", **NAMES, help="new columns to leave out")
    command.epilog = "Files are read and split as `fit` was told to, unless an option here says otherwise."


def _fit_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--out", type=Path, required=True, metavar="DIR", help="where the model and its report go")
    command.add_argument("--force", action="store_true", help="replace a model that is already there")
    command.add_argument(
        "--columns", **NAMES, help="use just these columns (default: all with numbers or a few levels)"
    )
    command.add_argument("--exclude", **NAMES, help="leave these columns out")
    command.add_argument("--categorical", **NAMES, help="the values of these columns are labels, even if numbers")
    group = command.add_argument_group("series and panels")
    order = "whether the rows are in order of time (default: as the table shows)"
    group.add_argument("--series", action=argparse.BooleanOptionalAction, help=order)
    group.add_argument("--lags", type=int, metavar="N", help="the longest delay, in rows (default: it is found)")
    group.add_argument("--unit", metavar="COLUMN", help="who or what a row is about (default: what forms a grid)")
    group = command.add_argument_group("prior knowledge (each may be repeated)")
    group.add_argument("--forbid", **EDGE, help="an edge that must not be there")
    group.add_argument("--require", **EDGE, help="an edge that must be there")
    group.add_argument("--tier", **TIER, help="earliest first; no edge runs to an earlier tier")
    group.add_argument("--target", **TARGET)


def _reading_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("episodes (default: one per file)").add_argument
    add("--by", **WORDS, metavar="COLUMN", help="one episode per value of this column, or per combination of several")
    add("--per", choices=PERIODS, help="the column holds dates: one episode per period")
    add("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y")
    add("--order-by", **WORDS, metavar="COLUMN", help="put the rows in order of time, by these dates or numbers")
    add("--skip-small", action=argparse.BooleanOptionalAction, help="skip an episode that has too few rows")
    add = command.add_argument_group("reading").add_argument
    add("--sep", type=_character, help="the separator (default: tab, semicolon, bar or comma, whichever fits)")
    decimal = "the decimal mark (default: a point, or a comma where that can mean only one thing)"
    add("--decimal", choices=[".", ","], metavar="MARK", help=decimal)
    add("--thousands", type=_character, metavar="MARK", help="the mark between thousands (default: none)")
    add("--missing", **WORDS, metavar="MARK", help="more marks for a gap, such as ? or -999")
    add("--encoding", help="such as cp1252 or utf-16 (default: UTF-8)")
    add("--skip-rows", type=int, metavar="N", help="skip the first N lines")
    add("--header", action=argparse.BooleanOptionalAction, help="whether there is a line of names; if not: X1, X2, ...")
    add("--sheet", help="the sheet of a workbook (default: the first that is not hidden)")


def _character(text: str) -> str:
    character = "\t" if text in ("\\t", "tab") else text
    if len(character) != 1:
        raise argparse.ArgumentTypeError(f"expected one character, got {text!r}")
    return character
