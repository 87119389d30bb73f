"""Draw the change map: a line per variable, a column per episode, and a colour per mechanism."""

from collections import Counter, defaultdict
from collections.abc import Hashable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from continent.answers.answer import Answer, EpisodeAnswer
from continent.core.network import Indices
from continent.report.style import TEXT, WIDTH, label_episodes, mechanism_colour, short

ALL_VARIABLES = 20  # with more, those that never change are left out, or they would hide the others
MOST_VARIABLES = 40  # lines that fit on one screen
NUMBERED = 45  # episodes; with more, a cell is too narrow for a number of two digits
LINE_HEIGHT = 0.26  # inches
CELL_WIDTH = 0.6  # inches at most, so that three episodes do not fill the page
LETTER = 0.075  # inches
USUAL = "#EEEEEE"
DOT = 3  # points across, where the cells leave room
LEAST_DOT = 1  # a smaller one is not seen
POINTS_PER_INCH = 72


def draw_changes(answer: Answer) -> Figure:
    names = [episode.name for episode in answer.episodes]
    selected = [episode.reason.selected_on if episode.reason else [] for episode in answer.episodes]
    variables = mapped_variables(answer)
    numbers = _numbers(answer, variables)

    longest_name = max(len(short(name)) for name in names)
    margin = LETTER * max([longest_name, *(len(short(name)) for name in variables)])
    width = min(WIDTH, 1 + margin + CELL_WIDTH * len(names))
    height = 0.5 + 0.6 * LETTER * longest_name + LINE_HEIGHT * max(len(variables), 1)
    figure = Figure(figsize=(width, height), layout="constrained")
    axes = figure.subplots()
    if not variables:
        axes.set_axis_off()
        axes.text(0.5, 0.5, "No changes", ha="center")
        return figure

    _draw_cells(axes, numbers)
    is_selected = np.array([[name in own for own in selected] for name in variables])
    lines, columns = np.nonzero(is_selected)
    beside_number = 0.3 * (numbers[lines, columns] > 0) * (len(names) <= NUMBERED)
    dot = np.clip(POINTS_PER_INCH * (width - margin) / len(names), LEAST_DOT, DOT)
    axes.plot(columns + beside_number, lines, "o", ms=dot, mew=0, color="black", rasterized=len(names) > NUMBERED)
    label_episodes(axes, names)
    axes.set_yticks(range(len(variables)), [short(name) for name in variables], **TEXT)
    axes.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(variables) - 0.5, -0.5))
    axes.spines[:].set_visible(False)
    axes.tick_params(axis="y", length=0)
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


def _draw_cells(axes: Axes, numbers: Indices) -> None:
    palette = np.array([to_rgb(mechanism_colour(number) if number else USUAL) for number in range(numbers.max() + 1)])
    lines, columns = (np.arange(size + 1) - 0.5 for size in numbers.shape)
    is_numbered = numbers.shape[1] <= NUMBERED
    axes.pcolormesh(
        columns, lines, palette[numbers], ec="white", lw=1 if is_numbered else 0, rasterized=not is_numbered
    )
    if not is_numbered:
        axes.hlines(lines, columns[0], columns[-1], color="white", lw=1)
        return
    for line, column in np.argwhere(numbers):
        number = numbers[line, column]
        ink = "white" if palette[number].mean() < 0.5 else "black"  # whichever stands out
        axes.text(column, line, str(number), ha="center", va="center", fontsize=8, color=ink, in_layout=False)
