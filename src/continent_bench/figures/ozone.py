"""Figure 1: four months of ozone and temperature, each a biased slice of one mechanism."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from continent_bench.figures import captions
from continent_bench.figures.captions import WARM
from continent_bench.figures.catalogue import OZONE_STEM
from continent_bench.figures.style import GREY, Plate
from continent_bench.sources.downloads import OZONE, locate, verified

MONTHS = {"January": "#0072B2", "April": "#009E73", "July": "#E69F00", "October": "#CC79A7"}
MARKER_AREAS = {"o": 22, "*": 50}  # a star fills less of its box


def plates(folder: Path) -> Iterator[Plate]:
    """Results do not hold the ozone data. Without it, a figure that is already in the folder stays."""
    if locate(OZONE):
        yield Plate(OZONE_STEM, draw(), captions.OZONE)
    elif (folder / f"{OZONE_STEM}.png").exists():
        yield Plate(OZONE_STEM, None, captions.OZONE)


def draw() -> Figure:
    ozone, temperature = np.loadtxt(verified(OZONE), unpack=True)
    months = pd.date_range("2009-01-01", periods=len(ozone)).month_name()
    seasons = {"Warm season S+": ("o", temperature >= WARM), "Cold season S−": ("*", temperature < WARM)}
    figure = Figure(figsize=(5.2, 3.0))
    axes = figure.add_axes((0.11, 0.15, 0.6, 0.82))
    for month, colour in MONTHS.items():
        for marker, season in seasons.values():
            days = (months == month) & season
            axes.scatter(temperature[days], ozone[days], s=MARKER_AREAS[marker], c=colour, marker=marker, lw=0)
    axes.set(xlabel="Temperature X₁ (°C)", ylabel="Ozone X₂ (µg/m³)")
    episodes = [Patch(color=colour, label=f"E{k}: {month}") for k, (month, colour) in enumerate(MONTHS.items(), 1)]
    markers = [Line2D([], [], color=GREY, ls="", marker=marker, label=name) for name, (marker, _) in seasons.items()]
    figure.legend(handles=[*episodes, *markers], loc="center right")
    return figure
