"""What the library refuses, and what it warns of."""


class InputError(ValueError):
    """Input that is refused. The message names the cause."""


class InputWarning(UserWarning):
    """Input that was used, but not all of it or not as it stood."""
