"""The state of a library: its counts of tracks, what is running, and any warnings."""

import shutil
import time
from dataclasses import dataclass

from ..audio.facets import ANALYSIS_VERSION
from ..storage import facts
from ..storage.errors import disk_full_message
from ..storage.scanned import analyses, cue_sheets, file_kinds, files, tags
from ..storage.user_data import exports
from .library import Library
from .settings import settings_path
from .wording import counted

# A disk with less free space counts as full, since not even a notice of a failure may fit on it.
FULL_BYTES = 2**20
# After its database was found empty, a library offers its backup for a week or until a restore.
RESTART_NOTICE_S = 7 * 24 * 3600
# The text names this many suffixes of passed-over files, which fit on one line. JSON has them all.
NAMED_SUFFIXES = 6
# A kept export is reported after this many retries, since MPD needs a minute to learn of new files.
EXPORT_RETRIES = 2


@dataclass(frozen=True)
class Status:
    """A library's state at one moment. The field names are the JSON keys of `tunetree status`."""

    root: str
    tracks: int  # the tracks that are present on disk
    analysed: int
    pending: int
    outdated: int  # analysed by an earlier version, and waiting to be analysed again
    failed: int
    missing: int
    passed_over: dict[str, int]  # films and unknown files by suffix, the most frequent first
    offline: bool
    daemon_running: bool
    analyses_run: int  # over the whole life of the library
    working: bool  # a daemon, a browser or a command is running the engine
    seconds_left: float | None  # the estimated time until the analysis ends
    warnings: tuple[str, ...]  # each names a problem and its remedy

    @property
    def summary(self) -> str:
        """A few words on the progress of the analysis, such as "21 tracks, up to date"."""
        if self.offline:
            return "offline"
        if not self.tracks:
            return "no tracks yet"
        left = f", {_rough_duration(self.seconds_left)} left" if self.seconds_left else ""
        if self.pending:
            return f"{self.tracks - self.pending:,} of {self.tracks:,} tracks analysed{left}"
        state = f"{self.outdated:,} to analyse again{left}" if self.outdated else "up to date"
        return f"{counted(self.tracks, 'track')}, {state}"

    @property
    def passed_over_summary(self) -> str:
        """The files that are not tracks, such as "12 .mp4, 3 .mid", or "" if there are none."""
        counts = list(self.passed_over.items())
        named = [f"{n:,} {suffix or 'without extension'}" for suffix, n in counts[:NAMED_SUFFIXES]]
        rest = sum(count for _, count in counts[NAMED_SUFFIXES:])
        return ", ".join([*named, counted(rest, "other")] if rest else named)


def _rough_duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{round(seconds / 60)} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


def set_notice(library: Library, notice: facts.Notice, text: str) -> None:
    """Store a warning that every front end shows, or clear it by passing ""."""
    facts.set_notice(library.db, notice, text)


def is_analysing(library: Library) -> bool:
    """Say whether any track is waiting to be analysed."""
    return bool(files.state_counts(library.db).get("pending"))


def unreadable_folder_warnings(library: Library) -> list[str]:
    """Return a warning for each folder that the last scan could not read."""
    folders = filter(None, facts.notice(library.db, "unreadable").split("\0"))
    return [f"cannot read {folder}; check the folder and its permissions" for folder in folders]


def _sheet_warnings(library: Library) -> list[str]:
    return [
        f"a cue sheet is not used: {library.absolute(path)}: {reason}; correct or delete the sheet"
        for path, reason in cue_sheets.errors(library.db).items()
    ]


def restart_notice(library: Library) -> str:
    """Return the advice to restore a backup, if the database was lately found empty."""
    recent = time.time() - facts.count(library.db, "restarted_at") < RESTART_NOTICE_S
    return facts.notice(library.db, "restarted") if recent else ""


def garbled_tags_notice(library: Library) -> str:
    """Return the advice to set `legacy_encoding`, if any tags look garbled."""
    count = 0 if facts.count(library.db, "rereading") else tags.garbled_count(library.db)
    if not count:
        return ""
    return (
        f"the tags of {counted(count, 'track')} look garbled; name their encoding in"
        f' {settings_path()}, as in legacy_encoding = "cp1251" (Cyrillic) or "shift_jis"'
        " (Japanese), and scan again"
    )


def _storage_warnings(library: Library) -> list[str]:
    full = shutil.disk_usage(library.state_dirs.data).free < FULL_BYTES
    return [disk_full_message(library.state_dirs.data) if full else "", restart_notice(library)]


def _export_warnings(library: Library) -> list[str]:
    return [
        f"the export to {export.target} is out of date; run it by hand to see why"
        for export in exports.every(library.db)
        if export.retry_at is not None and export.retries >= EXPORT_RETRIES
    ]


def status(library: Library) -> Status:
    db = library.db
    working = library.state_dirs.engine_lock.held()
    with db.reading():
        counts = files.state_counts(db)
        analysed, pending, failed = (counts.get(s, 0) for s in ("analysed", "pending", "failed"))
        offline = facts.notice(db, "offline") if working else _offline_reason(library)
        live = [facts.notice(db, "watching"), facts.notice(db, "trouble")] if working else []
        learner = [facts.notice(db, "relearning"), facts.notice(db, "updating")]
        warnings = [
            offline,
            *_storage_warnings(library),
            *live,
            *learner,
            facts.notice(db, "subsonic"),
            *_export_warnings(library),
            *unreadable_folder_warnings(library),
            garbled_tags_notice(library),
            *_sheet_warnings(library),
        ]
        outdated = analyses.count_outdated(db, ANALYSIS_VERSION)
        to_analyse, rate = pending or outdated, facts.rate(db)
        return Status(
            root=library.root,
            tracks=analysed + pending + failed,
            analysed=analysed,
            pending=pending,
            outdated=outdated,
            failed=failed,
            missing=counts.get("missing", 0),
            passed_over=file_kinds.passed_over_counts(db),
            offline=bool(offline),
            daemon_running=library.state_dirs.daemon_lock.held(),
            analyses_run=facts.count(db, "analyses_run"),
            working=working,
            seconds_left=to_analyse / rate if working and to_analyse and rate else None,
            warnings=tuple(dict.fromkeys(filter(None, warnings))),
        )


def _offline_reason(library: Library) -> str:
    """Check the root on disk, and return why it is offline, or "" if it is not."""
    from ..engine.disk import DiskReader, OfflineError

    try:
        DiskReader(library.db).check()
    except OfflineError as error:
        return str(error)
    return ""
