"""Sending files to the worker processes, and storing their results."""

import logging
import os
import time
from collections import Counter
from operator import attrgetter

from ...audio.facets import ANALYSIS_VERSION
from ...conventions.spelling import valid_unicode
from ...storage import facts
from ...storage.database import Database
from ...storage.scanned import analyses, cue_sheets, files, image_songs
from ...storage.scanned.analyses import Analysis
from ...storage.scanned.files import TrackFile
from ..identity import relink_from_mirrors, relink_replaced, relink_to_copies
from . import jobs, probe_results
from .worker_pool import Job, Outcome, Workers

log = logging.getLogger(__name__)

# Idle workers are kept for this many seconds, since new files tend to arrive one after another.
IDLE_WORKER_S = 2.0
# A file that has changed this many times while a worker read it is probably still being written. It
# is skipped until the next file event or scan.
MAX_CHANGES_WHILE_READ = 4


class Analyser:
    """Schedules the probing and the analysis of files on a pool of worker processes.

    Each new or changed file is probed, which reads its tags and a hash of its sound. Each distinct
    sound is then analysed once, after its file has been unchanged for `settle_s` seconds. The
    engine calls `collect`, `store` and `dispatch` repeatedly.
    """

    def __init__(self, db: Database, worker_count: int, settle_s: float) -> None:
        self._db = db
        self._settle_s = settle_s
        self._workers = Workers(worker_count)
        self._outcomes: list[Outcome] = []
        self._changes_while_read: Counter[int] = Counter()
        self._last_busy_at = 0.0
        # The time and the number of analyses from which the rate of analysis is measured.
        self._rate_start: tuple[float, int] | None = None

    @property
    def busy(self) -> bool:
        return bool(self._workers.jobs)

    @property
    def has_results(self) -> bool:
        """Whether there are collected results that `store` has not written yet."""
        return bool(self._outcomes)

    @property
    def has_failures(self) -> bool:
        return any(outcome.error for outcome in self._outcomes)

    @property
    def idle(self) -> bool:
        """Whether all work is finished and the worker processes have been stopped."""
        return not self._workers.alive and self.finished

    @property
    def finished(self) -> bool:
        """Whether every file has been read and its result stored."""
        return not (self.busy or self._outcomes or self.has_new_files)

    @property
    def has_new_files(self) -> bool:
        """Whether a new or changed file is still to be read. Outdated analyses do not count."""
        db, unstable = self._db, self._unstable_tracks()
        return analyses.any_pending(db, unstable) or bool(analyses.to_probe(db, unstable, 1))

    def retry_unstable_files(self) -> None:
        """Let the files that were skipped because they kept changing be read again."""
        self._changes_while_read.clear()

    def collect(self) -> None:
        """Fetch the results that the workers have ready, without waiting for more."""
        self._outcomes += self._workers.collect()

    def dispatch(self, legacy_encoding: str | None, *, outdated_too: bool) -> None:
        """Fill the workers' queues, or stop the workers if they have been idle for a while.

        Probes are sent before analyses, since they are quick and may show that a file was moved.
        With `outdated_too`, spare workers redo the analyses of an earlier version.
        """
        db, free_slots = self._db, self._workers.free_slots
        in_progress = self._workers.jobs + [outcome.job for outcome in self._outcomes]
        skip = [job.file.track for job in in_progress] + self._unstable_tracks()
        root = facts.root(db)
        # One probe serves all songs of an image.
        skip += image_songs.sharing_files(
            db, (j.file.track for j in in_progress if j.function is jobs.probe)
        )
        unprobed = files.by_ids(db, analyses.to_probe(db, skip, free_slots))
        for path, file in {file.path: file for file in unprobed}.items():
            sheet = cue_sheets.of_image(db, path)
            arguments = sheet, legacy_encoding
            self._workers.submit(Job(jobs.probe, os.path.join(root, path), file, arguments))
            free_slots -= 1
        settled_by = time.time() - self._settle_s
        to_analyse = analyses.to_analyse(db, skip, free_slots, settled_by=settled_by)
        if outdated_too:
            spare_slots = free_slots - len(to_analyse)
            to_analyse += analyses.outdated(db, skip, spare_slots, version=ANALYSIS_VERSION)
        sounds = {job.file.sound for job in in_progress if job.function is jobs.analyse}
        for file in files.by_ids(db, to_analyse):
            if file.sound not in sounds:
                sounds.add(file.sound)
                path = os.path.join(root, file.path)
                self._workers.submit(Job(jobs.analyse, path, file, (file.part,)))
        if self.busy:
            self._last_busy_at = time.monotonic()
        elif not self._outcomes and time.monotonic() - self._last_busy_at > IDLE_WORKER_S:
            self.stop()

    def store(self) -> list[str]:
        """Store the collected results. Return the paths of files that changed while being read."""
        db = self._db
        outcomes, self._outcomes = self._outcomes, []
        current = {f.track: f for f in files.by_ids(db, (o.job.file.track for o in outcomes))}
        now = time.time()
        probes, changed, analysed = {}, [], []
        for outcome in outcomes:
            file = outcome.job.file
            if isinstance(outcome.value, Analysis) and file.sound:
                analysed += analyses.save(db, file.sound, outcome.value)
            elif not _is_unchanged(current.get(file.track), file):
                continue  # A scan has stored a newer state of the file, so it will be read again.
            elif isinstance(outcome.value, jobs.Probe):
                # If the sheet has changed in the meantime, the file stays queued.
                if outcome.job.arguments[0] == cue_sheets.of_image(db, file.path):
                    probes[file.track] = outcome.value
            elif outcome.error:
                _store_failure(db, outcome.job, outcome.error, now)
            else:
                self._changes_while_read[file.track] += 1
                changed.append(file.path)
        files.touch(db, analysed)
        redone = any(o.job.function is jobs.analyse and o.job.file.analysed for o in outcomes)
        if redone and not analyses.outdated(db, (), 1, version=ANALYSIS_VERSION):
            facts.mark_changed(db, "evidence_tick")  # The views can learn from every facet.
        if probes:
            probe_results.store_probes(db, probes, now)
        relink_replaced(db, analysed, analysed=True)
        relink_from_mirrors(db, analysed, now)
        relink_to_copies(db)
        self._record_rate()
        return changed

    def stop(self) -> None:
        """Stop the workers and discard unstored results, whose files stay queued."""
        self._workers.stop()
        self._outcomes = []
        self._rate_start = None

    def _unstable_tracks(self) -> list[int]:
        counts = self._changes_while_read
        unstable = [track for track in counts if counts[track] >= MAX_CHANGES_WHILE_READ]
        return unstable and image_songs.sharing_files(self._db, unstable)

    def _record_rate(self) -> None:
        """Store how many tracks are analysed in a second, for the estimate of the time left."""
        now, count = time.monotonic(), facts.count(self._db, "analyses_run")
        if self._rate_start is None or self._rate_start[1] == count:
            self._rate_start = now, count
        else:
            facts.set_rate(self._db, (count - self._rate_start[1]) / (now - self._rate_start[0]))


def _store_failure(db: Database, job: Job, error: str, now: float) -> None:
    """Mark the track of a failed job as failed, with the error."""
    log.warning("%s: %s", job.path, error)
    track, was_probed = job.file.track, job.function is jobs.analyse
    if not was_probed:  # The file has changed, and may hold another recording.
        track = probe_results.track_for_other_sound(db, job.file, now)
    analyses.mark_failed(db, track, valid_unicode(error), for_this_sound=was_probed)
    files.touch(db, [track])


def _is_unchanged(current: TrackFile | None, submitted: TrackFile) -> bool:
    """Say whether a track is still present with the path, stat and part that a job was given."""
    if current is None or current.missing_at is not None:
        return False
    given = attrgetter("path", "stat", "part")
    return bool(given(current) == given(submitted))
