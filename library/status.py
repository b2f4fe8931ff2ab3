"""How a library stands."""

import shutil
import time
from dataclasses import dataclass

from ..storage import facts
from ..storage.errors import disk_full
from ..storage.scanned import files
from .library import Library
from .wording import counted

# With less room than this, hardly any change can be stored, not even a notice of the failure.
FULL_BYTES = 2**20
# A library that began anew offers its backup for this long, unless one is restored sooner.
RESTART_NOTICE_S = 7 * 24 * 3600


@dataclass(frozen=True)
class Status:
    root: str
    tracks: int  # those present on disk
    analysed: int
    pending: int
    failed: int
    missing: int
    offline: bool
    daemon_running: bool
    analyses_run: int
    working: bool  # an engine runs: the daemon's, a browser's or a command's
    seconds_left: float | None
    warnings: tuple[str, ...]  # each with its remedy

    @property
    def summary(self) -> str:
        if self.offline:
            return "offline"
        if not self.tracks:
            return "no tracks yet"
        if not self.pending:
            return f"{counted(self.tracks, 'track')}, up to date"
        left = f", {_roughly(self.seconds_left)} left" if self.seconds_left else ""
        return f"{self.tracks - self.pending:,} of {self.tracks:,} tracks analysed{left}"


def _roughly(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{round(seconds / 60)} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


def announce(library: Library, notice: facts.Notice, text: str) -> None:
    """Let a watcher tell every front end what is wrong, or with "" that it is over."""
    facts.set_notice(library.db, notice, text)


def unreadable(library: Library) -> list[str]:
    folders = filter(None, facts.notice(library.db, "unreadable").split("\0"))
    return [f"cannot read {folder}" for folder in folders]


def restart_notice(library: Library) -> str:
    """Return the advice to restore a backup, if the database was lately found empty."""
    recent = time.time() - facts.count(library.db, "restarted_at") < RESTART_NOTICE_S
    return facts.notice(library.db, "restarted") if recent else ""


def _storage_warnings(library: Library) -> list[str]:
    full = shutil.disk_usage(library.state_dirs.data).free < FULL_BYTES
    return [disk_full(library.state_dirs.data) if full else "", restart_notice(library)]


def status(library: Library) -> Status:
    db = library.db
    working = library.state_dirs.engine_lock.held()
    with db.reading():
        counts = files.state_counts(db)
        analysed, pending, failed = (counts.get(s, 0) for s in ("analysed", "pending", "failed"))
        offline = facts.notice(db, "offline") if working else _offline_now(library)
        live = [facts.notice(db, "watching"), facts.notice(db, "trouble")] if working else []
        learner = [facts.notice(db, "relearning"), facts.notice(db, "updating")]
        warnings = [offline, *_storage_warnings(library), *live, *learner, *unreadable(library)]
        rate = facts.rate(db)
        return Status(
            root=library.root,
            tracks=analysed + pending + failed,
            analysed=analysed,
            pending=pending,
            failed=failed,
            missing=counts.get("missing", 0),
            offline=bool(offline),
            daemon_running=library.state_dirs.daemon_lock.held(),
            analyses_run=facts.count(db, "analyses_run"),
            working=working,
            seconds_left=pending / rate if working and pending and rate else None,
            warnings=tuple(dict.fromkeys(filter(None, warnings))),
        )


def _offline_now(library: Library) -> str:
    from ..engine.disk import DiskReader, OfflineError

    try:
        DiskReader(library.db).check()
    except OfflineError as error:
        return str(error)
    return ""
