"""Figures 4 and 5: the error and the number of models as episodes arrive."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from continent_bench.figures.results import Results, interval
from continent_bench.figures.style import Plate, look, method_legend, panels

STUDIES = ["selection_bias", "interventions"]


def plates(results: Results) -> Iterator[Plate]:
    studies, methods = results.studies(STUDIES), results.context_methods()
    if not studies or not methods:
        return
    notes = (results.failures(results.runs[results.runs.study.isin(studies) & results.runs.method.isin(methods)]),)
    yield Plate(
        "fig4_shd_over_time",
        draw(results, studies, methods, "model_shd_norm", "Normalised SHD"),
        "Mean normalised SHD of the individual models after each episode, and after the final merge. A model is"
        " compared with the graph of the context that most of its episodes come from. Bands are 95% intervals.",
        notes,
    )
    yield Plate(
        "fig5_model_count",
        draw(results, studies, methods, "models", "Models"),
        "The number of models after each episode, and after the final merge. The dashed line is the mean number of"
        " true contexts seen so far: 1 under selection bias, and up to 3 with interventions. Bands are 95% intervals.",
        notes,
    )


def draw(results: Results, studies: list[str], methods: list[str], column: str, label: str) -> Figure:
    """A row of panels per study, and a column per graph size."""
    steps, final = (t[t.study.isin(studies) & (t["aggregate"] == "union")] for t in (results.steps, results.runs))
    sizes = sorted(set(final.d))
    figure, grid = panels(len(studies), len(sizes), 1.4, sharey="row")
    for (row, place), axes in np.ndenumerate(grid):
        during, after = (t[(t.study == studies[row]) & (t.d == sizes[place])] for t in (steps, final))
        episodes = np.arange(1, sum(results.design(studies[row])["episodes"]) + 1)
        end = episodes[-1] + 2
        for k, method in enumerate(methods):
            own, style = during[during.method == method], look(results, method)
            mean, half = np.transpose([interval(own[column][own.episode == e]) for e in episodes])
            axes.plot(episodes, mean, **style)
            axes.fill_between(episodes, np.maximum(mean - half, 0), mean + half, color=style["color"], alpha=0.15, lw=0)
            axes.errorbar(
                end + 0.4 * (k - (len(methods) - 1) / 2), *interval(after[column][after.method == method]), **style
            )
        if column == "models":
            axes.plot(during.groupby("episode").true_models.mean(), color="black", ls="--", lw=0.8)
            axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        ticks = episodes[:: -max(1, len(episodes) // 5)][::-1]
        axes.set_xticks([*ticks, end], [*map(str, ticks), "final"])
        axes.set(title=f"{results.title(studies[row])}, d = {sizes[place]}", xlabel="Episode")
    for axes in grid[:, 0]:
        axes.set(ylabel=label, ylim=(-0.04 * axes.get_ylim()[1], None))
    truth = [Line2D([], [], color="black", ls="--", lw=0.8, label="True contexts so far")] if column == "models" else []
    method_legend(figure, results, methods, truth)
    return figure
