"""effect: the total effect of one variable on another. The saved model is only read."""

import json
from argparse import Namespace

from continent.answers.frozen import as_plain
from continent.cli.inputs import saved_model
from continent.cli.terminal import search_progress
from continent.report.escaping import visible


def effect(options: Namespace) -> int:
    with search_progress():
        found = saved_model(options.out).effect(options.cause, options.outcome, options.values, options.adjust)
    print(json.dumps(as_plain(found)) if options.json else visible(f"{found.says}."))
    return 0
