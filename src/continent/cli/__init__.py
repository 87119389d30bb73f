"""The `continent` command."""

import io
import os
import signal
import sys
from collections.abc import Sequence

from continent.core.errors import InputError
from continent.report.escaping import visible

FAILED, REFUSED, INTERRUPTED = 1, 2, 130  # exit codes; the last is the shell's for Ctrl-C


def main(arguments: Sequence[str] | None = None) -> int:
    """Without arguments it is the program itself, and takes those of the process."""
    if arguments is None:
        # An exception would surface as a traceback in the middle of an import or a compilation. Leaving at once is
        # as safe as a kill: files are replaced in one step, and the lock ends with the process.
        signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
        if isinstance(sys.stdout, io.TextIOWrapper):  # a name may have letters that the terminal's encoding lacks
            sys.stdout.reconfigure(errors="backslashreplace")
    try:
        from continent.cli.parser import make_parser

        options = make_parser().parse_args(arguments)
        return options.run(options)
    except (InputError, OSError) as error:
        print(f"error: {visible(error)}", file=sys.stderr)
        return REFUSED if isinstance(error, InputError) else FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
