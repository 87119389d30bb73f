"""A table as LaTeX that needs only booktabs. Its cells are wrapped, and it is cut into pieces that fit a page."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from continent_bench.figures.cells import Cell, unbroken

# The page of the class `article`, which is smaller than most. Widths are in digits and heights in lines, at 8 pt.
PAGE_WIDTH = 80
COLUMN_WIDTH = 55  # of a paper with two columns; a wider table spans both
PAGE_HEIGHT = 54
GAP = 1.5  # between two columns
RULES = 3  # the height of a grid's rules, and of the space after it
CAPTION_LETTERS = 55  # as many take up the height of a line, in a caption's larger type
WRAPS = (60, 40, 30, 24, 18, 14)  # letters in a cell's line: the most that fit
LONGEST_WORD = 24  # a longer one is broken
CACHED = 10_000  # cells: a long table repeats most of its texts
MOST_KEYS = 3  # the columns that each piece repeats
WIDTHS = (
    dict.fromkeys(" .,:;'()-fijlrt\N{NO-BREAK SPACE}", 0.7) | dict.fromkeys("+±%&=<>mw", 1.6) | {"M": 1.9, "W": 2.1}
)
CAPITAL = 1.5
OTHER = 1.05
BOLD = 1.15  # times as wide

SPECIAL = re.compile(r"""[\\^~<>|\[*&%$#_{}"`]|(?<![^ (\xa0])-(?=\d)|--|[^ -~]""")
MATHS = {"±": r"\pm", "−": "-", "-": "-", "×": r"\times", "≤": r"\leq", "≥": r"\geq", "→": r"\to", "·": r"\cdot"}
MATHS |= {"²": "^2", "³": "^3", "½": r"\frac12", "°": r"^\circ", "†": r"\dagger", "µ": r"\mu", "$": r"\$", "ο": "o"}
MATHS |= {sign: sign for sign in "<>|"} | {"\\": r"\backslash", "λ": r"\lambda", "Λ": r"\Lambda"}
MATHS |= {sign: "\\" + unicodedata.name(sign).split()[-1].lower() for sign in "αβγδεζηθικμνξπρστυφχψω"}
MATHS |= {sign: "\\" + unicodedata.name(sign).split()[-1].title() for sign in "ΓΔΘΞΠΣΦΨΩ"}
SIGNS = {sign: rf"\ensuremath{{{code}}}" for sign, code in MATHS.items()} | {sign: f"${sign}$" for sign in "<>|"}
SIGNS |= {sign: f"\\{sign}" for sign in "&%#_{}"} | {sign: f"\\{sign}{{}}" for sign in "^~`"}
SIGNS |= {sign: f"{{{sign}}}" for sign in "[*"}  # after \\ these are options
SIGNS |= {
    "--": "-{}-{}",
    "–": "--",
    "—": "---",
    "\N{NO-BREAK SPACE}": "~",
    "\n": " ",
    '"': "''",
    "“": "``",
    "”": "''",
    "’": "'",
}
SIGNS |= {"‘": "`", "…": r"\dots{}", "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "ł": r"\l{}"}
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc"))


class Box(NamedTuple):
    """A cell as it is set."""

    code: str
    width: float
    height: int


Column = Sequence[Cell]  # with its heading
Piece = list[list[Box]]  # by column


def table(grids: list[list[list[Cell]]], caption: str, label: str) -> str:
    """One float, or a page of its own for each if it takes several."""
    pieces = [piece for grid in grids for piece in _narrow_pieces(grid)]
    is_wide = max(map(_width, pieces)) > COLUMN_WIDTH
    kind = "table*" if is_wide else "table"
    pages = _pages(pieces, taken=len(caption) / CAPTION_LETTERS)
    titles = [rf"\caption{{{escaped(caption)}}}" + "\n" + rf"\label{{{label}}}"]
    titles += [rf"Table~\ref{{{label}}}, continued\par"] * (len(pages) - 1)
    place, after = ("[p]", "\\clearpage\n") if len(pages) > 1 else ("[tp]", "")
    floats = []
    for title, tabulars in zip(titles, pages):
        body = "\n\\par\\medskip\n".join(tabulars)
        lines = [
            rf"\begin{{{kind}}}{place}",
            r"\centering",
            title,
            r"\smallskip\footnotesize\setlength{\tabcolsep}{3pt}",
            body,
        ]
        floats.append("\n".join([*lines, rf"\end{{{kind}}}", after]))
    return "".join(floats)


def escaped(text: str) -> str:
    return SPECIAL.sub(lambda found: _code(found[0]), _printable(text))


def _printable(text: str) -> str:
    """A sign that LaTeX's own fonts lack becomes its code point."""
    signs = unicodedata.normalize("NFC", text)
    return "".join(sign if " " <= sign <= "~" or _code(sign) else f"(U+{ord(sign):04X})" for sign in signs)


def _code(sign: str) -> str:
    """Empty if there is none."""
    letter, *marks = list(unicodedata.normalize("NFD", sign))
    is_accented = letter.isascii() and len(marks) == 1 and marks[0] in ACCENTS
    return SIGNS.get(sign, f"\\{ACCENTS[marks[0]]}{{{letter}}}" if is_accented else "")


@lru_cache(maxsize=CACHED)
def _wrapped(text: str, letters: int, is_bold: bool = False) -> Box:
    text = unbroken(_printable(text))
    has_long_word = max(map(len, text.split(" "))) > LONGEST_WORD
    lines = textwrap.wrap(text, letters, break_long_words=has_long_word, break_on_hyphens=False) or [""]
    width = max(sum(WIDTHS.get(sign, CAPITAL if sign.isupper() else OTHER) for sign in line) for line in lines)
    code = r"\\".join(map(escaped, lines))
    if len(lines) > 1:
        code = rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{code}\end{{tabular}}"
    if is_bold:
        return Box(rf"{{\bfseries\boldmath {code}}}", width * BOLD, len(lines))
    return Box(code, width, len(lines))


def _fitted(columns: Sequence[Column]) -> Piece:
    """With as few breaks of lines as fit the page, or else with the most. A heading breaks sooner than its cells."""
    for letters in WRAPS:
        piece = [
            [_wrapped(head.text, letters * 2 // 3), *(_wrapped(cell.text, letters, cell.is_best) for cell in body)]
            for head, *body in columns
        ]
        if _width(piece) <= PAGE_WIDTH:
            break
    return piece


def _width(piece: Piece) -> float:
    return sum(max(box.width for box in column) + GAP for column in piece)


def _narrow_pieces(grid: list[list[Cell]]) -> Iterator[Piece]:
    """Where wrapping is not enough, the columns are shared out, and each piece repeats those that name a row."""
    columns = list(zip(*grid))
    whole = _fitted(columns)

    def fits(group: list[int]) -> bool:
        return _width([whole[column] for column in group]) <= PAGE_WIDTH

    telling = (n for n in range(1, MOST_KEYS) if len({tuple(map(str, line[:n])) for line in grid}) == len(grid))
    keys = list(range(min(next(telling, MOST_KEYS), len(columns))))
    while len(keys) > 1 and not all(fits([*keys, column]) for column in range(len(keys), len(columns))):
        keys.pop()
    groups = [keys.copy()]
    for column in range(len(keys), len(columns)):
        if groups[-1] != keys and not fits([*groups[-1], column]):
            groups.append(keys.copy())
        groups[-1].append(column)
    return (_fitted([columns[column] for column in group]) for group in groups)


def _pages(pieces: list[Piece], taken: float) -> list[list[str]]:
    """The tabulars of each page. A piece starts a new page unless it fits whole."""
    pages: list[list[str]] = [[]]
    for piece in pieces:
        head, *body = zip(*piece)
        top = RULES + _height(head)
        if pages[-1] and taken + top + sum(map(_height, body)) > PAGE_HEIGHT:
            pages.append([])
            taken = 0
        lines = [head]
        taken += top
        for line in body:
            if len(lines) > 1 and taken + _height(line) > PAGE_HEIGHT:
                pages[-1].append(_tabular(lines))
                pages.append([])
                lines, taken = [head], top
            lines.append(line)
            taken += _height(line)
        pages[-1].append(_tabular(lines))
    return pages


def _height(line: Sequence[Box]) -> int:
    return max(box.height for box in line)


def _tabular(lines: Sequence[Sequence[Box]]) -> str:
    head, *body = (" & ".join(box.code for box in line) + r" \\" for line in lines)
    opening = rf"\begin{{tabular}}{{{'l' * len(lines[0])}}}"
    return "\n".join([opening, r"\toprule", head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"])
