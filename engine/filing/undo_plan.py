"""Planning an undo: where a filing's files are, and which can go back. Nothing is changed."""

import filecmp
import os
from collections.abc import Sequence
from dataclasses import replace

from ...conventions.file_names import may_be_audio
from ...storage import facts
from ...storage.database import Database
from ...storage.scanned import files
from ...storage.user_data import journal
from ...storage.user_data.journal import Filing, Transfer
from ..disk import DiskReader, Reachability
from ..paths import ancestors
from .file_identity import lies_at

_GONE = "it is no longer there, or another file has its name"
_NOT_SPARE = "it is no longer a spare copy; delete it yourself"
_TAKEN = "the name {} is taken; see to that, and undo again"
_AWAY = "{} is out of reach; bring its disk back, and undo again"


def plan_undo(db: Database, filing: Filing) -> list[Transfer]:
    """Return a filing's standing transfers, each with where its file was `found` or an error.

    The list is empty if undoing would neither bring a track back nor have news of one.
    """
    DiskReader(db).check()
    planner = _Planner(db, filing)
    standing = [planner.after_conversion(step) for step in filing.transfers if step.done]
    planned = [step for batch in journal.batches(standing) for step in planner.plan(batch)]
    return planned if any(map(planner.matters, planned)) else []


class _Planner:
    def __init__(self, db: Database, filing: Filing) -> None:
        self._root, self._reach = facts.root(db), Reachability(db)
        known = files.by_ids(db, (step.track or 0 for step in filing.transfers))
        self._scanned_at = {file.track: file.path for file in known}
        self._sounds = {file.track: file.sound for file in known if not file.missing_at}

    def after_conversion(self, step: Transfer) -> Transfer:
        """Return a move as it stands if its track has been re-encoded since, which a scan saw."""
        sound = self._sounds.get(step.track or 0)
        if step.copies or not (step.track and step.identity and sound) or sound == step.identity:
            return step
        suffix = os.path.splitext(self._scanned_at[step.track])[1]
        return replace(step, identity=sound, source=os.path.splitext(step.source)[0] + suffix)

    def matters(self, step: Transfer) -> bool:
        """Say whether a planned step concerns a track that the user has not put back already."""
        put_back = not step.copies and self._scanned_at.get(step.track or 0) == step.source
        return bool(step.track and (step.error or (step.found and not put_back)))

    def plan(self, batch: Sequence[Transfer]) -> list[Transfer]:
        """Plan a batch, which goes back as a whole, but for any files that are gone."""
        try:
            found = self._find_all(batch)
            obstacle = self._obstacle(batch, found)
        except OSError as error:
            found, obstacle = {}, f"{error.strerror}; see to that, and undo again"
        if obstacle:
            return [replace(step, found=None, error=obstacle, given_up=False) for step in batch]
        if not all(self._is_spare(step) for step in found if step.track and step.copies):
            return [_given_up(step, _NOT_SPARE) for step in batch]
        spare = {step for step in found if step.track or not step.copies or self._is_spare(step)}
        return [
            replace(step, found=found[step], error=None, given_up=False)
            if step in spare
            else _given_up(step, _NOT_SPARE if step in found else _GONE)
            for step in batch
        ]

    def _find_all(self, batch: Sequence[Transfer]) -> dict[Transfer, str]:
        """Return the path of each file. Those that are no tracks are looked for beside one."""
        found = {}
        for step in batch:
            moved_on = [] if step.copies else [self._scanned_at.get(step.track or 0, step.target)]
            if step.track and (path := self._find(step, moved_on)):
                found[step] = path
        if not found and any(step.track for step in batch):
            return {}
        guide = next(((os.path.dirname(s.target), os.path.dirname(found[s])) for s in found), None)
        for step in batch:
            # Format 1 keeps no identity for a purged track, so any file there is another.
            purged = step.identity is None and may_be_audio(step.target) and not step.is_folder
            beside = [_shifted(step.target, *guide)] if guide and not step.copies else []
            if not step.track and not purged and (path := self._find(step, beside)):
                found[step] = path
        return found

    def _find(self, step: Transfer, elsewhere: Sequence[str]) -> str | None:
        """Return the first path that holds a file. One that is back already has its target."""
        for path in dict.fromkeys([step.target, *elsewhere]):
            if path != step.source and lies_at(self._absolute(path), step):
                return path
        is_back = not step.copies and lies_at(self._absolute(step.source), step)
        return step.target if is_back or step.is_folder else None

    def _obstacle(self, batch: Sequence[Transfer], found: dict[Transfer, str]) -> str | None:
        """Say what keeps a batch from going back until the user has seen to it."""
        paths = [step.source for step in batch] + [s.target for s in batch if s not in found]
        for folder in sorted({above for path in paths for above in ancestors(path)[:-1]}):
            if self._reach.is_away(folder):
                return _AWAY.format(self._absolute(folder))
        for step, path in found.items():
            source, filed = self._absolute(step.source), self._absolute(path)
            occupied = not (step.copies or step.is_folder) and os.path.lexists(source)
            if occupied and lies_at(filed, step) and not _are_one_file(source, filed):
                return _TAKEN.format(step.source)
        return None

    def _is_spare(self, step: Transfer) -> bool:
        """Say whether deleting a copy would lose nothing."""
        original, copy = self._absolute(step.source), self._absolute(step.target)
        try:
            return step.kind != "file" or filecmp.cmp(original, copy, shallow=False)
        except OSError:
            return False

    def _absolute(self, path: str) -> str:
        return os.path.join(self._root, path)


def _given_up(step: Transfer, reason: str) -> Transfer:
    """The reason is told once. A later undo still brings the file back if it turns up."""
    return replace(step, found=None, error=None if step.given_up else reason, given_up=True)


def _shifted(path: str, old: str, new: str) -> str:
    """Return where a path lies if its surroundings have moved from `old` to `new`."""
    return os.path.normpath(os.path.join(new, os.path.relpath(f"/{path}", f"/{old}")))


def _are_one_file(first: str, second: str) -> bool:
    return os.path.samestat(os.lstat(first), os.lstat(second))
