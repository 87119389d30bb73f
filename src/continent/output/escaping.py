"""Keep users' text from being taken for anything else."""


def visible(text: object) -> str:
    """Control characters are spelt out, as they would steer a terminal or break an XML file."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in str(text))
