"""One colour and marker per method, from a colour-blind-safe palette (Okabe and Ito, then Tol)."""

import zlib
from collections.abc import Iterator
from itertools import count, product
from typing import Any

import numpy as np
from matplotlib.colors import hsv_to_rgb, to_hex, to_rgb
from matplotlib.markers import MarkerStyle

from continent_bench.figures.results import Results

Look = tuple[str, str]  # a colour and a marker

KNOWN = {
    "continent_plus": ("#D55E00", "*"),
    "continent": ("#0072B2", "o"),
    "globe": ("#009E73", "s"),
    "ges": ("#E69F00", "^"),
    "resit": ("#CC79A7", "v"),
    "jci_pc": ("#000000", "P"),
    "lingam": ("#888888", "X"),
    "cdnod": ("#999933", ">"),
    "cdnod_kernel": ("#117733", "<"),
    "topic": ("#332288", "d"),
    "boss": ("#56B4E9", "D"),
    "gnies": ("#882255", "p"),
    "linc": ("#44AA99", "h"),
    "cam": ("#CC3311", "H"),
    "dagma": ("#997700", "8"),
    "flop": ("#004488", ">"),
    "flop_ranks": ("#33BBEE", "<"),
    "flop_bagged": ("#004488", "s"),
    "direct_lingam": ("#000000", "X"),
    "tabu": ("#999933", "P"),
    "gies": ("#882255", "^"),
    "ut_igsp": ("#117733", "v"),
    "pcmci": ("#0072B2", "s"),
    "var_lingam": ("#888888", "D"),
    "ruptures": ("#332288", "^"),
    "ruptures_columns": ("#56B4E9", "v"),
    "changeforest": ("#117733", "o"),
    "dowhy": ("#332288", "s"),
    "own_shift": ("#888888", "o"),
}
# A pooled twin has the colour of its method, and is hollow.
TWINS = {
    "continent_pooled": ("#D55E00", "o"),
    "continent_targets": ("#D55E00", "s"),
    "globe_pooled": ("#009E73", "D"),
    "ges_pooled": ("#E69F00", "s"),
    "resit_pooled": ("#CC79A7", "p"),
}
MARKERS = "osD^vP"
SPARE = list(product(["#661100", "#AA4499", "#6699CC", "#EE3377", "#555555"], MARKERS))  # for a user's methods
GOLDEN = 0.618  # steps of this share of the colour wheel never return to a hue

SIZE = 3.6  # points
SCALES = {"*": 1.35, "D": 0.8}  # a star fills less of its box, and a diamond reaches beyond it
FOCUS_SCALE = 1.45
SHADES = (-0.55, 0.55)  # of a sweep: from this far towards black, to this far towards white


def look(results: Results, method: str) -> dict[str, Any]:
    """As Matplotlib's options for a line. It follows from the config alone, so it is the same in every figure."""
    entries = results.config["method"]
    origins = {name: entry["swept_from"] or name for name, entry in entries.items()}
    origin = origins[method]
    colour, marker = _looks({origins[name]: entry for name, entry in entries.items()})[origin]
    siblings = [name for name in origins if origins[name] == origin]
    if len(siblings) > 1:
        colour = _shade(colour, np.linspace(*SHADES, len(siblings))[siblings.index(method)])

    style = {"color": colour, "marker": marker, "markersize": SIZE * SCALES.get(marker, 1), "markeredgewidth": 0.7}
    is_solid = MarkerStyle(marker).is_filled() and origin not in TWINS
    style |= {"markeredgewidth": 0.3} if is_solid else {"markerfacecolor": "white"}
    if method == results.config["focus"]:
        style["markersize"] = FOCUS_SCALE * SIZE * SCALES.get(marker, 1)
        style |= {"markeredgecolor": "black", "markeredgewidth": 0.5} if is_solid else {"markeredgewidth": 1.3}
    return style


def _looks(entries: dict[str, dict[str, Any]]) -> dict[str, Look]:
    """Each takes the first look that is free. Those that the config sets choose first, and then the known ones."""

    def precedence(name: str) -> tuple[bool, bool, bool, str]:
        return not entries[name]["colour"], not entries[name]["marker"], name not in KNOWN | TWINS, name

    looks = {}
    taken = set()
    for name in sorted(entries, key=precedence):
        free = (own for own in _candidates(name, entries[name]) if (to_hex(own[0]), own[1]) not in taken)
        colour, marker = looks[name] = next(free)
        taken.add((to_hex(colour), marker))
    return looks


def _candidates(name: str, entry: dict[str, Any]) -> Iterator[Look]:
    """Without end. What the config sets is given up last."""
    start = zlib.crc32(name.encode()) % len(SPARE)
    spare = SPARE[start:] + SPARE[:start]
    for colour, marker in [(KNOWN | TWINS).get(name, spare[0]), *spare]:
        yield entry["colour"] or colour, entry["marker"] or marker
    yield from spare
    for step in count():
        yield to_hex(tuple(hsv_to_rgb((step * GOLDEN % 1, 0.8, 0.7)))), MARKERS[step % len(MARKERS)]


def _shade(colour: str, lightness: float) -> str:
    """From black at -1, through the colour at 0, to white at 1."""
    red, green, blue = (np.interp(lightness, [-1, 0, 1], [0, part, 1]) for part in to_rgb(colour))
    return to_hex((red, green, blue))
