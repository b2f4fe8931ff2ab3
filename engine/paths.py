"""Working with the paths that the library stores, which are plain strings."""

from collections.abc import Mapping


def ancestors(path: str) -> list[str]:
    """Return the folders that lead to a path, top first, and the path itself."""
    parts = path.split("/")
    return [above for depth in range(1, len(parts) + 1) if (above := "/".join(parts[:depth]))]


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(f"{folder}/")


def path_after_renames(path: str, relocated: Mapping[str, str]) -> str:
    """Return where a path lies once some folders have been relocated."""
    for folder in reversed(ancestors(path)):
        if folder in relocated:
            return relocated[folder] + path[len(folder) :]
    return path
