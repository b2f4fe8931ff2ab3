"""A pool of processes that read files, in which a crash or a hang costs one file."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from ...storage.scanned.files import Stat, TrackFile
from ..processes import ChildDiedError, ChildError, ChildProcess

# Jobs sent ahead to each worker, so that it never waits while the engine writes.
QUEUE_DEPTH = 24
# A file takes a twentieth of a second. One that takes this long will never end.
HUNG_S = 20.0


@dataclass(frozen=True)
class Job:
    function: Callable[[str, Stat], object]
    path: str
    file: TrackFile
    retried: bool = False


@dataclass(frozen=True)
class Outcome:
    """Neither a value nor an error means that the file has changed."""

    job: Job
    value: object = None
    error: str | None = None


class _Worker:
    def __init__(self) -> None:
        self.child = ChildProcess()
        self.jobs: deque[Job] = deque()
        self.since = time.monotonic()
        self.cpu_when_slow: float | None = None

    def progressed(self) -> None:
        self.since, self.cpu_when_slow = time.monotonic(), None

    def has_hung(self) -> bool:
        """Tell a hang from waiting for a turn, which at idle priority may take any time."""
        waited = time.monotonic() - self.since
        if not self.jobs or waited < 1:
            return False
        cpu, running = self.child.activity()
        if self.cpu_when_slow is None:
            self.cpu_when_slow = cpu
        return cpu - self.cpu_when_slow > HUNG_S or (waited > HUNG_S and not running)


class Workers:
    """Starts processes as jobs come, up to `size`."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._workers: list[_Worker] = []

    @property
    def jobs(self) -> list[Job]:
        return [job for worker in self._workers for job in worker.jobs]

    @property
    def alive(self) -> bool:
        return bool(self._workers)

    @property
    def room(self) -> int:
        """How many jobs to send now: none until half the queue is free, to send them in batches."""
        free = self.size * QUEUE_DEPTH - len(self.jobs)
        return free if 2 * free >= self.size * QUEUE_DEPTH else 0

    def submit(self, job: Job) -> None:
        if len(self._workers) < self.size and all(worker.jobs for worker in self._workers):
            self._workers.append(_Worker())
        worker = min(self._workers, key=lambda worker: len(worker.jobs))
        if not worker.jobs:
            worker.progressed()
        worker.jobs.append(job)
        worker.child.send(job.function, job.path, job.file.stat)

    def collect(self) -> list[Outcome]:
        outcomes = []
        for worker in list(self._workers):
            try:
                while worker.jobs and worker.child.has_answer():
                    outcomes.append(self._receive(worker))
            except ChildDiedError:
                outcomes += self._replace(worker, "crashes the decoder")
                continue
            if worker.has_hung():
                outcomes += self._replace(worker, "hangs the decoder")
        return outcomes

    def stop(self) -> None:
        while self._workers:
            self._workers.pop().child.stop()

    def _receive(self, worker: _Worker) -> Outcome:
        try:
            outcome = Outcome(worker.jobs[0], worker.child.receive())
        except ChildError as error:
            outcome = Outcome(worker.jobs[0], error=str(error))
        worker.jobs.popleft()
        worker.progressed()
        return outcome

    def _replace(self, worker: _Worker, fault: str) -> list[Outcome]:
        """The file in hand gets a second try, since the fault may not have been its own."""
        self._workers.remove(worker)
        worker.child.stop()
        culprit = worker.jobs.popleft()
        for job in worker.jobs:
            self.submit(job)
        if culprit.retried:
            return [Outcome(culprit, error=f"it {fault}; re-encode or replace it")]
        self.submit(replace(culprit, retried=True))
        return []
