"""Binding keys."""

from textual.binding import Binding


def bind(keys: str, action: str) -> Binding:
    """Return a binding that acts before the next key is read, so that typing ahead is safe.

    A text field still keeps the characters that are typed into it.
    """
    return Binding(keys, action, show=False, priority=True)


def key_name(key: str) -> str:
    """Return Textual's name for a key, such as `question_mark` for `?`."""
    (binding,) = Binding.make_bindings([bind(key.replace(",", "comma"), "")])
    return binding.key
