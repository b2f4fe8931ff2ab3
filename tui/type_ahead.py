"""Makes Textual bindings that keep their order when the user types ahead of the screen."""

from textual.binding import Binding


def bind(keys: str, action: str) -> Binding:
    """Return a binding of comma-separated `keys` whose action runs before the next key is read.

    A quick burst such as `/jazz` therefore opens the search before its letters are handled. A text
    field that has the focus still receives the characters that are typed into it.
    """
    return Binding(keys, action, show=False, priority=True)


def key_name(key: str) -> str:
    """Return Textual's name for a key, such as `question_mark` for `?`."""
    (binding,) = Binding.make_bindings([bind(key.replace(",", "comma"), "")])
    return binding.key
