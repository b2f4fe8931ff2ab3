"""Binding keys."""

from textual.binding import Binding


def bind(keys: str, action: str) -> Binding:
    """Return a binding that acts before the next key is read, so that typing ahead is safe.

    A text field still keeps the characters that are typed into it.
    """
    return Binding(keys, action, show=False, priority=True)
