"""Keep users' text from being taken for anything else."""

import re

# Control characters, line breaks, the marks that turn the direction of writing, and what XML cannot hold.
UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: object) -> str:
    """What would steer a terminal or break an XML file is spelt out. The rest, such as a no-break space, stays."""
    return UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))
