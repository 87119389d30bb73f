"""Figure 1: four months of ozone and temperature, each a biased slice of one mechanism."""

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from continent_bench.figures.captions import WARM
from continent_bench.figures.style import GREY, Plate, legend, panels
from continent_bench.sources.downloads import OZONE, verified

MONTHS = {"January": "#0072B2", "April": "#009E73", "July": "#E69F00", "October": "#CC79A7"}
MARKER_AREAS = {"o": 12, "*": 28}  # a star fills less of its box
HEIGHT = 1.9  # inches


def draw(width: float) -> Plate:
    ozone, temperature = np.loadtxt(verified(OZONE), unpack=True)
    months = pd.date_range("2009-01-01", periods=len(ozone)).month_name()
    seasons = {"Warm season S+": ("o", temperature >= WARM), "Cold season S−": ("*", temperature < WARM)}
    figure, [[axes]] = panels(1, 1, width, HEIGHT)
    for month, colour in MONTHS.items():
        for marker, season in seasons.values():
            days = (months == month) & season
            axes.scatter(temperature[days], ozone[days], s=MARKER_AREAS[marker], c=colour, marker=marker, lw=0)
    axes.set(xlabel="Temperature X₁ (°C)", ylabel="Ozone X₂ (µg/m³)")
    episodes = [Patch(color=colour, label=f"E{k}: {month}") for k, (month, colour) in enumerate(MONTHS.items(), 1)]
    markers = [Line2D([], [], color=GREY, ls="", marker=marker, label=name) for name, (marker, _) in seasons.items()]
    legend(figure, [*episodes, *markers])
    return Plate(figure)
