"""The exception for expected failures, and the one-line messages that users see for failures."""

import errno
import os
import sqlite3

_UNWRITABLE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR)


class TunetreeError(Exception):
    """An expected failure. The message is one line that names the cause and the remedy."""


def explain(error: BaseException) -> str:
    """Return the cause of an expected failure and its remedy, in one line."""
    if isinstance(error, sqlite3.Error):
        return _explain_database_error(error)
    if isinstance(error, OSError) and error.strerror:
        return _explain_file_error(error)
    return str(error)


def disk_full_message(path: str | os.PathLike[str] = "") -> str:
    """Return the message for a full disk, naming `path` if one is given."""
    where = f" at {os.fspath(path)}" if path else ""
    return f"the disk is full{where}; free some space, and nothing will be lost"


def is_damage(error: sqlite3.Error) -> bool:
    """Return whether an error points to damaged contents, and not to a full or unwritable disk."""
    return _primary_code(error) not in (sqlite3.SQLITE_FULL, *_UNWRITABLE)


def is_full(error: sqlite3.Error) -> bool:
    """Return whether an SQLite error was caused by a full disk."""
    # SQLITE_IOERR_SHMSIZE means that the index of the write-ahead log could not grow.
    return _code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)


def _primary_code(error: sqlite3.Error) -> int:
    """Return an error's general result code, which is the low byte of its extended code."""
    return _code(error) & 0xFF


def _explain_database_error(error: sqlite3.Error) -> str:
    if is_full(error):
        return disk_full_message()
    if _primary_code(error) in _UNWRITABLE:
        return (
            f"the library's database cannot be read or written ({error}); check that its disk has"
            " room and is writable, as `tunetree doctor` does"
        )
    return f"the library's database failed ({error}); run `tunetree doctor`"


def _explain_file_error(error: OSError) -> str:
    has_path = isinstance(error.filename, str | bytes | os.PathLike)
    path = os.fsdecode(error.filename) if has_path else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return disk_full_message(path)
    read_only = error.errno == errno.EROFS
    remedy = "mount it for writing" if read_only else "check the path and its permissions"
    where = f"{path}: " if path else ""
    return f"{where}{error.strerror}; {remedy}"
