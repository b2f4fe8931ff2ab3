"""Where one library's state lies, and the locks that guard it."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

LOCK_RETRY_S = 0.02


@dataclass(frozen=True)
class Lock:
    """A lock that the kernel releases when its holder dies, however it dies."""

    path: Path

    @contextmanager
    def attempt(self, patience: float = 0.0) -> Iterator[bool]:
        """Say whether the lock was had within `patience` seconds, and hold it for the block."""
        deadline = time.monotonic() + patience
        with self.path.open("a") as file:
            while (
                not (had := _locked(file.fileno(), fcntl.LOCK_EX)) and time.monotonic() < deadline
            ):
                time.sleep(LOCK_RETRY_S)
            yield had

    def held(self) -> bool:
        with self.path.open("a") as file:
            return not _locked(file.fileno(), fcntl.LOCK_SH)


def _locked(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@dataclass(frozen=True)
class StateDirs:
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
        """A file that names the copy which was made of this library while its root was away."""
        return self.data / "successor"

    def newest_backup(self) -> Path | None:
        found = (path for path in self.backups.glob("[!.]*") if path.is_file())
        return max(found, key=lambda path: path.stat().st_mtime_ns, default=None)

    @property
    def engine_lock(self) -> Lock:
        return Lock(self.data / "engine.lock")

    @property
    def daemon_lock(self) -> Lock:
        return Lock(self.data / "daemon.lock")
