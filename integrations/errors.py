"""Expected failures in talking to other programs or reading their files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class IntegrationError(Exception):
    """The message is one line for the user, which names the cause and the remedy."""


class AmbiguousDateError(IntegrationError):
    """A history's dates can be read day first or month first, and nothing in it says which."""


def shown(value: Path | str, limit: int = 300) -> str:
    """Return a path or a value as one printable line."""
    text = str(value)
    text = text if len(text) <= limit else text[:limit] + "…"
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def fault_at(path: Path, line: int, fault: str) -> IntegrationError:
    return IntegrationError(f"{shown(path)}, line {line}: {fault}")


@contextmanager
def explained(verb: str, path: Path) -> Iterator[None]:
    """Turn the OSError of reading or writing `path` into a line for the user."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise IntegrationError(f"Cannot {verb} {shown(path)}: {cause}. Check the path.") from error
