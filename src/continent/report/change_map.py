"""Draw the change map: a line per variable, a column per episode, and a colour per mechanism."""

from collections import Counter, defaultdict
from collections.abc import Hashable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from continent.answers.answer import Answer, EpisodeAnswer
from continent.core.network import Indices
from continent.report.style import LINE, POINTS_PER_INCH, TEXT, inches, label_episodes, mechanism_colour, wrapped

ALL_VARIABLES = 20  # with more, those that never change are left out, or they would hide the others
MOST_VARIABLES = 40  # lines that fit on one screen
LETTERS_PER_INCH = 5  # of the width, on one line of a name: the names then take at most two fifths of it
PADDING = 0.1  # inches, in a line and beside the names
CELL_WIDTH = 0.8  # inches at most, so that three episodes do not fill the page
THIN = 0.08  # inches: a narrower cell has no room for a border
USUAL = "#EEEEEE"
DOT = 3  # points across, where the cells leave room
LEAST_DOT = 1  # a smaller one is not seen


def draw_changes(answer: Answer, width: float) -> Figure:
    names = [episode.name for episode in answer.episodes]
    variables = mapped_variables(answer)
    figure = Figure(figsize=(width, 1), layout="constrained")
    axes = figure.subplots()
    if not variables:
        axes.set_axis_off()
        axes.text(0.5, 0.5, "No changes", ha="center")
        return figure

    labels = [wrapped(name, int(LETTERS_PER_INCH * width)) for name in variables]
    margin = inches(labels) + 2 * PADDING
    cell = min((width - margin) / len(names), CELL_WIDTH)
    numbers = _numbers(answer, variables)
    is_numbered = inches([str(numbers.max())]) <= cell
    _draw_cells(axes, numbers, cell, is_numbered)

    selected = [episode.reason.selected_on if episode.reason else [] for episode in answer.episodes]
    lines, columns = np.nonzero([[name in own for own in selected] for name in variables])
    below_number = 0.35 * (numbers[lines, columns] > 0) * is_numbered
    dot = np.clip(POINTS_PER_INCH * cell, LEAST_DOT, DOT)
    axes.plot(columns, lines + below_number, "o", ms=dot, mew=0, color="black", rasterized=cell < THIN)

    label_episodes(axes, names, cell * len(names))
    axes.set_yticks(range(len(variables)), labels, **TEXT)
    axes.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(variables) - 0.5, -0.5))
    axes.spines[:].set_visible(False)
    axes.tick_params(axis="y", length=0)
    foot = inches(label.get_text() for label in axes.get_xticklabels() if label.get_rotation()) or LINE
    line = PADDING + LINE * max(label.count("\n") + 1 for label in labels)
    figure.set_size_inches(margin + cell * len(names), line * len(variables) + foot + 2 * PADDING)
    return figure


def mapped_variables(answer: Answer) -> list[Hashable]:
    """Of many variables, those that are changed or selected on in most episodes."""
    if len(answer.variables) <= ALL_VARIABLES:
        return answer.variables
    marks = Counter(name for episode in answer.episodes if episode.reason for name in episode.reason.selected_on)
    for change in answer.changes:
        marks[change.variable] += len(change.episodes)
    most_marked = dict(marks.most_common(MOST_VARIABLES))
    return [name for name in answer.variables if name in most_marked]


def _numbers(answer: Answer, variables: list[Hashable]) -> Indices:
    """By variable and episode."""
    numbers = np.zeros((len(variables), len(answer.episodes)), dtype=np.int64)
    lines = {name: line for line, name in enumerate(variables)}
    columns = defaultdict(list)
    for column, episode in enumerate(answer.episodes):
        columns[episode.name].append(column)  # in Python, episodes may share a name
    for change in answer.changes:
        if change.variable in lines:
            own = [column for name in change.episodes for column in columns[name]]
            own = [column for column in own if _may_change(answer.episodes[column], change.variable)]
            numbers[lines[change.variable], own] = change.mechanism
    return numbers


def _may_change(episode: EpisodeAnswer, variable: Hashable) -> bool:
    """This tells an episode from its namesakes."""
    return episode.reason is None or variable in episode.reason.changed


def _draw_cells(axes: Axes, numbers: Indices, cell: float, is_numbered: bool) -> None:
    palette = np.array([to_rgb(mechanism_colour(number) if number else USUAL) for number in range(numbers.max() + 1)])
    lines, columns = (np.arange(size + 1) - 0.5 for size in numbers.shape)
    axes.pcolormesh(columns, lines, palette[numbers], ec="white", lw=float(cell >= THIN), rasterized=cell < THIN)
    axes.hlines(lines, columns[0], columns[-1], color="white", lw=1)
    for line, column in np.argwhere(numbers * is_numbered):
        number = numbers[line, column]
        ink = "white" if palette[number].mean() < 0.5 else "black"  # whichever stands out
        axes.text(column, line, str(number), ha="center", va="center", color=ink, in_layout=False, **TEXT)
