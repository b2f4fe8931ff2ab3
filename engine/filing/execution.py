"""Carrying out the journal's filings on disk, and undoing them.

The engine does this itself, between scans, so a scan never takes a filing for a manual move. The
journal learns the outcome only at the end, so every step here is safe to repeat after a crash.
"""

import contextlib
import errno
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ...storage import facts
from ...storage.database import Database
from ...storage.user_data import journal
from ...storage.user_data.journal import Filing, Transfer
from ..paths import ancestors
from .file_identity import lies_at
from .safe_move import remove_copy, transfer


class _CancelledError(Exception):
    """The user interrupted the filing."""


def carry_out(db: Database, filing: Filing, heartbeat: Callable[[], None]) -> list[Transfer]:
    """Do a filing's or an undo's work on disk, and return how each of its transfers ended."""
    root, ended = facts.root(db), []

    def checkpoint() -> None:
        heartbeat()
        if journal.is_cancelled(db, filing.id):
            raise _CancelledError

    if filing.state == "undoing":
        for batch in journal.batches(step for step in filing.transfers if step.done and step.found):
            ended += _undo_batch(root, batch, heartbeat)
    else:
        for batch in journal.batches(step for step in filing.transfers if not step.error):
            ended += _file_batch(root, batch, checkpoint)
    for folder in sorted({path for step in ended for path in _spare_folders(step)}, reverse=True):
        with contextlib.suppress(OSError):  # Only an empty folder can be removed.
            os.rmdir(os.path.join(root, folder))
    return ended


def _file_batch(root: str, batch: list[Transfer], checkpoint: Callable[[], None]) -> list[Transfer]:
    """Make all transfers of a batch, or take back those that were made."""
    made: set[Transfer] = set()
    try:
        for step in batch:
            if not _has_arrived(root, step):
                checkpoint()
                _send(root, step, step.target)
            made.add(step)
    except (OSError, _CancelledError) as cause:
        reason = _reason(cause, step, batch) if isinstance(cause, OSError) else None
        for step in batch:
            if os.path.lexists(os.path.join(root, step.target)):
                with contextlib.suppress(OSError):
                    _take_back(root, step, step.target)
                    made.discard(step)
        stranded = reason and f"{reason}; it could not be put back, so run `tunetree undo`"
        return [replace(s, done=s in made, error=stranded if s in made else reason) for s in batch]
    return [replace(step, done=True) for step in batch]


def _undo_batch(root: str, batch: list[Transfer], heartbeat: Callable[[], None]) -> list[Transfer]:
    """Take back all transfers of a batch, or make those again that were taken back."""
    undone: set[Transfer] = set()
    try:
        for step in batch:
            heartbeat()
            _take_back(root, step, str(step.found))
            undone.add(step)
    except OSError as cause:
        reason = f"{_reason(cause, step, batch)}; see to that, and undo again"
        for step in batch:
            with contextlib.suppress(OSError):
                _send(root, step, str(step.found))
                undone.discard(step)
        return [
            replace(s, done=s not in undone, error=None if s in undone else reason) for s in batch
        ]
    return [replace(step, done=False) for step in batch]


def _reason(error: OSError, culprit: Transfer, batch: Sequence[Transfer]) -> str:
    cause = error.strerror or str(error)
    return f"{os.path.basename(culprit.source)}: {cause}" if batch[1:] else cause


def _has_arrived(root: str, step: Transfer) -> bool:
    """Say whether a transfer was completed before a crash or an interruption."""
    left = step.is_folder or step.copies or not os.path.lexists(os.path.join(root, step.source))
    return left and lies_at(os.path.join(root, step.target), step)


def _send(root: str, step: Transfer, to: str) -> None:
    _bring(step, os.path.join(root, step.source), os.path.join(root, to), keep=step.copies)


def _take_back(root: str, step: Transfer, at: str) -> None:
    filed, source = os.path.join(root, at), os.path.join(root, step.source)
    if not step.copies:
        _bring(step, filed, source, keep=False)
    elif step.kind == "file":
        remove_copy(filed, source)
    elif step.kind == "link" and lies_at(filed, step):
        os.unlink(filed)


def _bring(step: Transfer, old: str, new: str, *, keep: bool) -> None:
    """Move or copy a transfer's file, and no other that has taken its name. Raises OSError."""
    if step.is_folder:
        os.makedirs(new, exist_ok=True)
    elif not lies_at(old, step):
        if not lies_at(new, step):
            raise FileNotFoundError(errno.ENOENT, "the file has changed or gone", old)
    elif step.kind == "file":
        transfer(old, new, keep=keep)
    else:
        if not lies_at(new, step):
            os.symlink(os.readlink(old), new)
        if not keep:
            os.unlink(old)


def _spare_folders(step: Transfer) -> Iterator[str]:
    """Yield the folders that a transfer, or its reversal, may have left empty."""
    if step.done and step.copies:
        return
    vacated, levels = (
        (step.source, step.old_folders) if step.done else (step.target, step.new_folders)
    )
    yield from ancestors(os.path.dirname(vacated))[::-1][:levels]
    if step.is_folder:
        yield vacated if step.done else step.found or vacated
