"""How a library stands."""

from dataclasses import dataclass

from ..engine.effects import counted
from ..storage import facts, files
from .handle import Library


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


def status(library: Library) -> Status:
    db = library.db
    working = library.home.engine_lock.held()
    with db.reading():
        counts = files.state_counts(db)
        analysed, pending, failed = (counts.get(s, 0) for s in ("analysed", "pending", "failed"))
        offline = facts.notice(db, "offline") if working else _offline_now(library)
        live = [facts.notice(db, "watching"), facts.notice(db, "trouble")] if working else []
        rate = facts.rate(db)
        return Status(
            root=library.root,
            tracks=analysed + pending + failed,
            analysed=analysed,
            pending=pending,
            failed=failed,
            missing=counts.get("missing", 0),
            offline=bool(offline),
            daemon_running=library.home.daemon_lock.held(),
            analyses_run=facts.count(db, "analyses_run"),
            working=working,
            seconds_left=pending / rate if working and pending and rate else None,
            warnings=tuple(filter(None, (offline, *live, *unreadable(library)))),
        )


def _offline_now(library: Library) -> str:
    from ..engine.mount import Mount, OfflineError

    try:
        Mount(library.db).check()
    except OfflineError as error:
        return str(error)
    return ""
