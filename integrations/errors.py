"""Expected failures in talking to other programs or reading their files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class IntegrationError(Exception):
    """An expected failure, whose message is one line that tells the user the cause and remedy."""


def printable(value: Path | str, limit: int = 300) -> str:
    """Return a path or a value for a message: cut to `limit`, with control characters escaped."""
    text = str(value)
    text = text if len(text) <= limit else text[:limit] + "…"
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def error_at_line(path: Path, line: int, problem: str) -> IntegrationError:
    """Return an error whose message names the file, the line and the problem."""
    return IntegrationError(f"{printable(path)}, line {line}: {problem}")


@contextmanager
def explaining_os_errors(verb: str, path: Path) -> Iterator[None]:
    """Turn an OSError into an IntegrationError that says "Cannot <verb> <path>" and why."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise IntegrationError(
            f"Cannot {verb} {printable(path)}: {cause}. Check the path."
        ) from error
