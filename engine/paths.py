"""Functions on the paths that the library stores.

A stored path is a plain string with `/` between its parts. It is relative to the library's root,
whose path is empty, unless it lies in an inbox outside the root.
"""

from collections.abc import Mapping


def ancestors(path: str) -> list[str]:
    """Return every folder above a path, top first, followed by the path itself.

    For `a/b/c` that is `a`, `a/b` and `a/b/c`. The root is never included.
    """
    parts = path.split("/")
    return [above for depth in range(1, len(parts) + 1) if (above := "/".join(parts[:depth]))]


def within(path: str, folder: str) -> bool:
    """Say whether a path is `folder` itself or lies anywhere below it."""
    return path == folder or path.startswith(f"{folder}/")


def path_after_renames(path: str, renames: Mapping[str, str]) -> str:
    """Return the path that a file or folder has after some folders were renamed or moved.

    `renames` maps the old path of each such folder to its new path. The deepest one applies.
    """
    for folder in reversed(ancestors(path)):
        if folder in renames:
            return renames[folder] + path[len(folder) :]
    return path
