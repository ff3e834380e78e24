"""The one error that bad input raises."""


class InputError(ValueError):
    """Something is wrong with a file or a setting. The message says what, where, and what to do."""
