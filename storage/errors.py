"""The failure that users are told about."""


class TunetreeError(Exception):
    """An expected failure. The message is one line that names the cause and the remedy."""
