"""The folders in which one library's database, backups and cache lie, and its lock files."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

# The pause between attempts to take a lock. It is too short for a user to notice.
LOCK_RETRY_S = 0.02


@dataclass(frozen=True)
class Lock:
    """A lock on a file, shared between processes. The kernel releases it if its holder dies."""

    path: Path

    @contextmanager
    def attempt(self, patience: float = 0.0) -> Iterator[bool]:
        """Try for up to `patience` seconds to take the lock, and yield whether that succeeded.

        If it did, the lock is held until the block ends.
        """
        deadline = time.monotonic() + patience
        with self.path.open("a") as file:
            acquired = _try_lock(file.fileno(), fcntl.LOCK_EX)
            while not acquired and time.monotonic() < deadline:
                time.sleep(LOCK_RETRY_S)
                acquired = _try_lock(file.fileno(), fcntl.LOCK_EX)
            yield acquired

    def held(self) -> bool:
        """Return whether any process holds the lock, this one included."""
        with self.path.open("a") as file:
            return not _try_lock(file.fileno(), fcntl.LOCK_SH)


def _try_lock(descriptor: int, mode: int) -> bool:
    """Take a file lock without waiting, and return whether that succeeded."""
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@dataclass(frozen=True)
class StateDirs:
    """One library's two folders: `data` for what must be kept, `cache` for what can be rebuilt."""

    data: Path
    cache: Path

    @property
    def database(self) -> Path:
        return self.data / "library.db"

    @property
    def backups(self) -> Path:
        return self.data / "backups"

    @property
    def successor(self) -> Path:
        """The file that names the data folder of a copy of this library, if one was made.

        A library is copied when its music turns up at another path while its root is absent.
        """
        return self.data / "successor"

    def newest_backup(self) -> Path | None:
        """Return the backup that was written last, or None. Hidden files are not counted."""
        backups = (path for path in self.backups.glob("[!.]*") if path.is_file())
        return max(backups, key=lambda path: path.stat().st_mtime_ns, default=None)

    @property
    def engine_lock(self) -> Lock:
        """The lock that a process holds while it runs this library's engine."""
        return Lock(self.data / "engine.lock")

    @property
    def daemon_lock(self) -> Lock:
        """The lock that keeps a second daemon from starting for this library."""
        return Lock(self.data / "daemon.lock")

    @property
    def subsonic_lock(self) -> Lock:
        """The lock that keeps two processes from syncing with the Subsonic server at once."""
        return Lock(self.data / "subsonic.lock")

    @property
    def playlists_lock(self) -> Lock:
        """The lock that a process holds while it rewrites the saved playlists."""
        return Lock(self.data / "playlists.lock")

    @property
    def export_lock(self) -> Lock:
        """The lock that a process holds while it writes an export."""
        return Lock(self.data / "export.lock")
