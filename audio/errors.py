"""The error for a file that cannot be decoded."""


class UnreadableError(Exception):
    """A file cannot be read as audio. The message gives the user the reason."""
