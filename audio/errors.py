"""The one way in which reading a file is expected to fail."""


class UnreadableError(Exception):
    """A file cannot be read as audio. The message is a reason that a person can act on."""
