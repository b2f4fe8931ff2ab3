"""Opening, migrating and transacting."""

import json
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from .errors import TunetreeError

Row = tuple[Any, ...]

# The scripts in `migrations/n`, in the order of their names, take format n - 1 to format n.
MIGRATIONS = tuple(
    sorted(Path(__file__).parent.glob("migrations/[0-9]*"), key=lambda step: int(step.name))
)
# RHEL 9 and Debian 11 have this release. No statement may need a later one.
OLDEST_SQLITE = (3, 34)
# A writer waits its turn for as long as it takes, in steps of this length, since no signal is
# handled while SQLite itself waits.
BUSY_STEP_S = 0.2
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_BUSY_RECOVERY)
# The write-ahead log is cut back to this after a large transaction.
LOG_LIMIT_BYTES = 4 * 2**20

# Ends an SQL condition, and takes one parameter made by `listed`, however long the list.
IN_LIST = "IN (SELECT value FROM json_each(?))"


def listed(values: Iterable[object]) -> str:
    """Return values as the JSON list that `IN_LIST` and list-valued columns take."""
    return json.dumps(list(values), separators=(",", ":"))


def unlisted(text: str | None) -> tuple[Any, ...]:
    return tuple(json.loads(text)) if text and text != "[]" else ()


def encoded(path: str | None) -> bytes | None:
    return None if path is None else os.fsencode(path)


def decoded(path: bytes | None) -> str | None:
    return None if path is None else os.fsdecode(path)


def require_supported_sqlite() -> None:
    """Refuse a release of SQLite that lacks some of the SQL that this package uses."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise TunetreeError(
            f"SQLite {sqlite3.sqlite_version} is too old; install tunetree with a Python that has"
            f" SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later"
        )


def _statements(script: str) -> Iterator[str]:
    """Split a script, because `executescript` would first commit the open transaction."""
    statement = ""
    for part in script.split(";"):
        statement += f"{part};"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement


def _copy(source: sqlite3.Connection, target: Path) -> None:
    with closing(sqlite3.connect(target)) as copy:
        source.backup(copy)


class Database:
    """One thread's connection to one library."""

    def __init__(self, path: Path, migrations: Sequence[Path] = MIGRATIONS) -> None:
        require_supported_sqlite()
        self.path = path
        self.connection = sqlite3.connect(
            path, timeout=BUSY_STEP_S, isolation_level=None, check_same_thread=False
        )
        self.executemany = self.connection.executemany
        try:
            self._migrate(migrations)
        except BaseException:
            self.close()
            raise
        self.execute("PRAGMA foreign_keys = ON")
        self.execute(f"PRAGMA journal_size_limit = {LOG_LIMIT_BYTES}")

    def close(self) -> None:
        self.connection.close()

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> sqlite3.Cursor:
        while True:
            try:
                return self.connection.execute(sql, parameters)
            except sqlite3.OperationalError as error:
                if getattr(error, "sqlite_errorcode", None) not in _BUSY:
                    raise
                time.sleep(0.001)

    def named_rows(self, sql: str, parameters: Sequence[object] = ()) -> list[sqlite3.Row]:
        """Return rows whose columns are read by name."""
        cursor = self.execute(sql, parameters)
        cursor.row_factory = sqlite3.Row
        return cursor.fetchall()

    def value(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        """Return the first column of the first row, or None."""
        row = self.execute(sql, parameters).fetchone()
        return None if row is None else row[0]

    def column(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        return [row[0] for row in self.execute(sql, parameters)]

    def insert(self, sql: str, parameters: Sequence[object]) -> int:
        return self.execute(sql, parameters).lastrowid or 0

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Read from one snapshot."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Write all or nothing. Inside another transaction, join it."""
        with self._transaction("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Within a transaction, undo only the block's writes if it raises."""
        self.execute("SAVEPOINT block")
        try:
            yield
        except BaseException:
            if self.connection.in_transaction:  # a full disk may have ended all of it
                self.execute("ROLLBACK TO block")
            raise
        finally:
            if self.connection.in_transaction:
                self.execute("RELEASE block")

    def data_version(self) -> int:
        """Return a number that changes whenever another connection commits."""
        return int(self.value("PRAGMA data_version"))

    def problems(self) -> list[str]:
        """Return what SQLite finds wrong with the file."""
        found = [line for line in self.column("PRAGMA quick_check") if line != "ok"]
        return found + [f"broken link in {t}" for t in self.column("PRAGMA foreign_key_check")]

    def copy_to(self, target: Path) -> None:
        _copy(self.connection, target)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self.connection.in_transaction:
            yield
            return
        with self.connection:
            self.execute(begin)
            yield

    def _migrate(self, migrations: Sequence[Path]) -> None:
        if self._format(len(migrations)) == len(migrations):
            return
        from .format_1_effects import format_1_effect_as_json

        self.connection.create_function("format_1_effect_as_json", 1, format_1_effect_as_json)
        self.execute("PRAGMA journal_mode = WAL")
        with self.writing():
            # Another process may have migrated while this one waited for the write lock.
            version = self._format(len(migrations))
            if 0 < version < len(migrations):
                self._back_up(self.path.with_name(f"{self.path.name}.version-{version}.bak"))
            for step in migrations[version:]:
                for script in sorted(step.glob("*.sql")):
                    for statement in _statements(script.read_text("utf-8")):
                        self.execute(statement)
            self.execute(f"PRAGMA user_version = {len(migrations)}")

    def _format(self, newest: int) -> int:
        """Return the format of the file, which is 0 for an empty one."""
        version = int(self.value("PRAGMA user_version"))
        if version > newest:
            raise TunetreeError(
                f"{self.path} was written by a newer release (format {version}); upgrade tunetree"
            )
        return version

    def _back_up(self, target: Path) -> None:
        """Copy what is committed. The copy gets its name only once it is whole."""
        draft = target.with_name(f"{target.name}.new")
        draft.unlink(missing_ok=True)
        try:
            # SQLite does not copy from a connection that holds the write lock.
            with closing(sqlite3.connect(self.path)) as reader:
                _copy(reader, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
