"""Interpreting paths that the user has typed and that no shell has expanded."""

import os
from pathlib import Path

from ..integrations.accents import as_on_disk
from ..storage.errors import TunetreeError


def expand_home(path: str, *folders: str) -> str:
    """Return a path with `~` or `~user` replaced by that home folder.

    A name such as `~old` or `~backup` is left alone if one of `folders` holds something of that
    name. `~` itself is left alone only if the whole path exists there, and not in the home folder.
    """
    if not path or "\0" in path:
        raise TunetreeError("a path is empty or has a NUL character; name a file or a folder")
    if not path.startswith("~"):
        return path
    first, expanded = path.partition("/")[0], os.path.expanduser(path)
    if first == "~" and os.path.lexists(expanded):
        return expanded
    literal = path if first == "~" else first
    if any(os.path.lexists(as_on_disk(os.path.join(folder, literal))) for folder in folders):
        return path
    # A system account such as `nobody` names a home folder that must not be created.
    if expanded == path or not os.path.isdir(os.path.expanduser(first)):
        raise TunetreeError(
            f"{first} is no user's home folder; correct {path},"
            " or put ./ before a name that starts with ~"
        )
    return expanded


def typed_path(text: str) -> Path:
    """Return a typed path with `~` expanded and its accents as on disk. It need not exist."""
    path = expand_home(text, os.curdir)
    result = Path(path if os.path.lexists(path) else as_on_disk(path))
    # `Path` drops the ./ before a ~, which would then be taken for a home folder.
    return result.absolute() if str(result).startswith("~") else result
