"""Keep users' text from being taken for anything else."""

import re
from itertools import pairwise

from markupsafe import Markup

# Control characters, line breaks, the marks that turn the direction of writing, and what XML cannot hold.
UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
AFTER_A_MARK = r"(?<=[_./:@-])(?![_./:@-])"  # where the words of a name end
AT_A_CAPITAL = r"(?<=[a-z])(?=[A-Z])"
LONG_NAME = re.compile(r"\S{20,}")  # a shorter one fits any column


def visible(text: object) -> str:
    """What would steer a terminal or break an XML file is spelt out. The rest, such as a no-break space, stays."""
    return UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


def breakable(text: object) -> Markup:
    """Escaped for a page, in which a long name may break between its words."""
    if isinstance(text, Markup):
        return text
    shown, between_words = visible(text), re.compile(f"{AFTER_A_MARK}|{AT_A_CAPITAL}")
    cuts = [cut.start() for name in LONG_NAME.finditer(shown) for cut in between_words.finditer(shown, *name.span())]
    return Markup("<wbr>").join(shown[start:stop] for start, stop in pairwise([0, *cuts, len(shown)]))
