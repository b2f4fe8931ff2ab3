"""Feeding files to the workers, and storing what they find."""

import logging
import os
import time
from collections import Counter

from ...audio import filterbanks
from ...conventions.spelling import valid_unicode
from ...storage import facts
from ...storage.database import Database
from ...storage.scanned import analyses, files
from ...storage.scanned.analyses import Analysis
from ...storage.scanned.files import TrackFile
from ..identity import relink_replaced, relink_to_copies
from ..processes import ChildError, ChildProcess
from . import jobs, probe_results
from .worker_pool import Job, Outcome, Workers

log = logging.getLogger(__name__)

# Workers stay this long after their last job, since files tend to come one after another.
LINGER_S = 2.0
# A file that has changed under a worker this often is left until the next event about it.
MAX_RESTLESS = 4


class Analyser:
    """Probes every changed file for its sound and tags, and describes every new sound once."""

    def __init__(self, db: Database, size: int, settle: float) -> None:
        self._db = db
        self._settle = settle
        self._workers = Workers(size)
        self._preparer: ChildProcess | None = None
        self._prepared = False
        self._outcomes: list[Outcome] = []
        self._restless: Counter[int] = Counter()
        self._worked_at = 0.0
        self._run: tuple[float, int] | None = None  # since when it is busy, and the count then

    @property
    def busy(self) -> bool:
        return bool(self._workers.jobs or self._preparer)

    @property
    def has_results(self) -> bool:
        return bool(self._outcomes)

    @property
    def has_failures(self) -> bool:
        return any(outcome.error for outcome in self._outcomes)

    @property
    def resting(self) -> bool:
        """Whether it has finished, and its workers have gone."""
        return not self._workers.alive and self.finished

    @property
    def finished(self) -> bool:
        waiting = analyses.any_pending(self._db, self._given_up())
        return not (self.busy or self._outcomes or waiting)

    def forgive(self) -> None:
        """Give files that kept changing another chance."""
        self._restless.clear()

    def collect(self) -> None:
        self._outcomes += self._workers.collect()
        if self._preparer and self._preparer.has_answer():
            preparer, self._preparer = self._preparer, None
            try:
                preparer.receive()
            except ChildError as error:
                log.warning("each worker builds its own filter banks: %s", error)
                self._prepared = True
            finally:
                preparer.stop()

    def dispatch(self) -> None:
        """Fill the workers' queues, with probes first: they are quick, and may reveal a move."""
        db, room = self._db, self._workers.room
        in_hand = self._workers.jobs + [outcome.job for outcome in self._outcomes]
        skip = [job.file.track for job in in_hand] + self._given_up()
        root = facts.root(db)
        for file in files.by_ids(db, analyses.to_probe(db, skip, room)):
            self._workers.submit(Job(jobs.probe, os.path.join(root, file.path), file))
            room -= 1
        settled_by = time.time() - self._settle
        wanted = analyses.to_analyse(
            db, skip, room, recipe=jobs.ANALYSIS_VERSION, settled_by=settled_by
        )
        if wanted and self._is_prepared():
            sounds = {job.file.sound for job in in_hand if job.function is jobs.analyse}
            for file in files.by_ids(db, wanted):
                if file.sound not in sounds:
                    sounds.add(file.sound)
                    self._workers.submit(Job(jobs.analyse, os.path.join(root, file.path), file))
        if self.busy:
            self._worked_at = time.monotonic()
        elif not self._outcomes and time.monotonic() - self._worked_at > LINGER_S:
            self.stop()

    def store(self) -> list[str]:
        """Write the results so far. Return the paths that changed while they were being read."""
        db = self._db
        outcomes, self._outcomes = self._outcomes, []
        current = {f.track: f for f in files.by_ids(db, (o.job.file.track for o in outcomes))}
        now = time.time()
        probes, changed, analysed = {}, [], []
        for outcome in outcomes:
            file = outcome.job.file
            if isinstance(outcome.value, Analysis) and file.sound:
                analysed += analyses.save(db, file.sound, outcome.value)
            elif not _same_file(current.get(file.track), file):
                continue  # a scan has seen it since, and it will be read again
            elif isinstance(outcome.value, jobs.Probe):
                probes[file.track] = outcome.value
            elif outcome.error:
                _store_failure(db, outcome.job, outcome.error, now)
            else:
                self._restless[file.track] += 1
                changed.append(file.path)
        files.touch(db, analysed)
        if probes:
            probe_results.identify(db, probes, now)
        relink_replaced(db, analysed, analysed=True)
        relink_to_copies(db)
        self._record_rate()
        return changed

    def stop(self) -> None:
        """Drop the work in hand, which stays queued in the database."""
        self._workers.stop()
        self._outcomes = []
        self._prepared, self._run = False, None
        if self._preparer:
            self._preparer.stop()
            self._preparer = None

    def _given_up(self) -> list[int]:
        return [track for track, count in self._restless.items() if count >= MAX_RESTLESS]

    def _is_prepared(self) -> bool:
        if not self._prepared and self._preparer is None:
            self._prepared = filterbanks.is_prepared()
            if not self._prepared:
                self._preparer = ChildProcess()
                self._preparer.send(jobs.prepare)
        return self._prepared

    def _record_rate(self) -> None:
        now, count = time.monotonic(), facts.count(self._db, "analyses_run")
        if self._run is None or self._run[1] == count:
            self._run = now, count
        else:
            facts.set_rate(self._db, (count - self._run[1]) / (now - self._run[0]))


def _store_failure(db: Database, job: Job, error: str, now: float) -> None:
    log.warning("%s: %s", job.path, error)
    track, was_probed = job.file.track, job.function is jobs.analyse
    if not was_probed:  # The file has changed, and nothing tells what it holds now.
        track = probe_results.track_for_other_sound(db, job.file, now)
    analyses.fail(db, track, valid_unicode(error), for_this_sound=was_probed)
    files.touch(db, [track])


def _same_file(now: TrackFile | None, then: TrackFile) -> bool:
    return now is not None and (now.path, now.stat, now.missing_at) == (then.path, then.stat, None)
