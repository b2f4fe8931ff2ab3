"""The failures that a front end catches, and the line that it shows for each."""

import errno
import os
import sqlite3

from ..integrations.errors import IntegrationError
from ..storage.errors import TunetreeError

EXPECTED = (TunetreeError, IntegrationError, OSError, sqlite3.Error)
_FULL = "the disk is full; free some space, and nothing will be lost"


def explain(error: BaseException) -> str:
    if isinstance(error, sqlite3.Error):
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
            return _FULL
        return f"the library's database failed ({error}); run `tunetree doctor`"
    if isinstance(error, OSError) and error.strerror:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return _FULL
        where = (
            f"{os.fsdecode(error.filename)}: "
            if isinstance(error.filename, str | bytes | os.PathLike)
            else ""
        )
        return f"{where}{error.strerror}; check the path and its permissions"
    return str(error)
