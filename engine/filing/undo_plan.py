"""Planning an undo, which finds a filing's files and decides which can go back.

Nothing is changed on disk.
"""

import filecmp
import os
from collections.abc import Sequence
from dataclasses import replace

from ...conventions.cue_paths import is_cue_sheet
from ...conventions.file_names import may_be_audio, may_be_film
from ...storage import facts
from ...storage.database import Database
from ...storage.scanned import files, relinks
from ...storage.user_data import journal
from ...storage.user_data.journal import Filing, Transfer
from ..disk import DiskReader, Reachability
from ..paths import ancestors
from .file_identity import is_at_path

_GONE = "it is no longer there, or another file has its name"
_NOT_REDUNDANT = "it is no longer a spare copy; delete it yourself"
_TAKEN = "the name {} is taken; see to that, and undo again"
_AWAY = "{} is out of reach; bring its disk back, and undo again"


def plan_undo(db: Database, filing: Filing) -> list[Transfer]:
    """Return the completed transfers of a filing, prepared for undoing them.

    A transfer that can be reversed has `found_at` set to its file's current path. One that cannot
    has an error, unless an earlier undo has reported it. The list is empty if there is no track to
    put back and no error about a track to report.
    """
    DiskReader(db).check()
    planner = _Planner(db, filing)
    done = [planner.adjust_for_conversion(t) for t in filing.transfers if t.done]
    planned = [transfer for batch in journal.batches(done) for transfer in planner.plan(batch)]
    return planned if any(map(planner.needs_action, planned)) else []


class _Planner:
    """Finds the current paths of one filing's files, and what prevents putting them back."""

    def __init__(self, db: Database, filing: Filing) -> None:
        self._root, self._reachability = facts.root(db), Reachability(db)
        known = files.by_ids(db, (transfer.track or 0 for transfer in filing.transfers))
        # A track whose filed file was deleted may have taken over a copy in another folder, such as
        # one for a phone. That copy was never filed, so it stays.
        former = relinks.former_paths(db, (file.track for file in known))
        filed = {transfer.new_path for transfer in filing.transfers if not transfer.copies}
        known = [
            file
            for file in known
            if (path := former.get(file.track, "")) not in filed
            or os.path.dirname(path) == file.folder
        ]
        self._stored_paths = {file.track: file.path for file in known}
        self._sounds = {file.track: file.file_sound for file in known if not file.missing_at}

    def adjust_for_conversion(self, transfer: Transfer) -> Transfer:
        """Return a transfer with the new identity and extension, if its track was converted since.

        Only a conversion that a scan has seen is known. A cue sheet loses its identity, since it
        must go back with its image even if it was edited. Any other transfer is returned unchanged.
        """
        if is_cue_sheet(transfer.new_path) and transfer.kind == "file" and not transfer.copies:
            return replace(transfer, identity=None)
        sound = self._sounds.get(transfer.track or 0)
        if (
            transfer.copies
            or not (transfer.track and transfer.identity and sound)
            or sound == transfer.identity
        ):
            return transfer
        suffix = os.path.splitext(self._stored_paths[transfer.track])[1]
        return replace(
            transfer, identity=sound, old_path=os.path.splitext(transfer.old_path)[0] + suffix
        )

    def needs_action(self, transfer: Transfer) -> bool:
        """Say whether a planned transfer has a track to put back, or an error about a track."""
        put_back = (
            not transfer.copies and self._stored_paths.get(transfer.track or 0) == transfer.old_path
        )
        return bool(transfer.track and (transfer.error or (transfer.found_at and not put_back)))

    def plan(self, batch: Sequence[Transfer]) -> list[Transfer]:
        """Plan the undo of a batch, which goes back whole or not at all, except for lost files."""
        try:
            current_paths = self._find_all(batch)
            obstacle = self._obstacle(batch, current_paths)
        except OSError as error:
            current_paths, obstacle = {}, f"{error.strerror}; see to that, and undo again"
        if obstacle:
            return [replace(t, found_at=None, error=obstacle, given_up=False) for t in batch]
        if not all(self._is_redundant_copy(t) for t in current_paths if t.track and t.copies):
            return [_give_up(transfer, _NOT_REDUNDANT) for transfer in batch]
        reversible = {
            transfer
            for transfer in current_paths
            if transfer.track or not transfer.copies or self._is_redundant_copy(transfer)
        }
        return [
            replace(transfer, found_at=current_paths[transfer], error=None, given_up=False)
            if transfer in reversible
            else _give_up(transfer, _NOT_REDUNDANT if transfer in current_paths else _GONE)
            for transfer in batch
        ]

    def _find_all(self, batch: Sequence[Transfer]) -> dict[Transfer, str]:
        """Return the current path of each file of a batch that can be found.

        A track may have been moved since, to the path that the database has. Any other file is then
        looked for at the same position relative to the first track.
        """
        current_paths = {}
        for transfer in batch:
            stored_path = self._stored_paths.get(transfer.track or 0, transfer.new_path)
            elsewhere = [] if transfer.copies else [stored_path]
            if transfer.track and (path := self._find(transfer, elsewhere)):
                current_paths[transfer] = path
        if not current_paths and any(transfer.track for transfer in batch):
            return {}
        track_moves = ((t.new_path, path) for t, path in current_paths.items())
        folder_move = [os.path.dirname(path) for path in next(track_moves, ())]
        for transfer in batch:
            # A journal of format 1 has no identity for a purged track, so an audio file at its path
            # must be a different one.
            purged = (
                transfer.identity is None
                and may_be_audio(transfer.new_path)
                and not may_be_film(transfer.new_path)
                and not transfer.is_folder
            )
            beside = (
                [_rebased(transfer.new_path, *folder_move)]
                if folder_move and not transfer.copies
                else []
            )
            if not transfer.track and not purged and (path := self._find(transfer, beside)):
                current_paths[transfer] = path
        return current_paths

    def _find(self, transfer: Transfer, elsewhere: Sequence[str]) -> str | None:
        """Return the path of a transfer's file: its new path, or else one of `elsewhere`, or None.

        For a folder, and for a file that is back at its old path, the new path is returned too.
        Undoing such a transfer is harmless, and marks it as reversed.
        """
        for path in dict.fromkeys([transfer.new_path, *elsewhere]):
            if path != transfer.old_path and is_at_path(self._absolute(path), transfer):
                return path
        is_back = not transfer.copies and is_at_path(self._absolute(transfer.old_path), transfer)
        return transfer.new_path if is_back or transfer.is_folder else None

    def _obstacle(
        self, batch: Sequence[Transfer], current_paths: dict[Transfer, str]
    ) -> str | None:
        """Return the error for an unplugged disk or a taken name that blocks a batch, or None."""
        paths = [t.old_path for t in batch] + [t.new_path for t in batch if t not in current_paths]
        for folder in sorted({above for path in paths for above in ancestors(path)[:-1]}):
            if self._reachability.is_away(folder):
                return _AWAY.format(self._absolute(folder))
        for transfer, path in current_paths.items():
            original, filed = self._absolute(transfer.old_path), self._absolute(path)
            occupied = not (transfer.copies or transfer.is_folder) and os.path.lexists(original)
            if occupied and is_at_path(filed, transfer) and not _are_one_file(original, filed):
                return _TAKEN.format(transfer.old_path)
        return None

    def _is_redundant_copy(self, transfer: Transfer) -> bool:
        """Say whether deleting a copy would lose nothing."""
        original, copy = self._absolute(transfer.old_path), self._absolute(transfer.new_path)
        try:
            return transfer.kind != "file" or filecmp.cmp(original, copy, shallow=False)
        except OSError:
            return False

    def _absolute(self, path: str) -> str:
        return os.path.join(self._root, path)


def _give_up(transfer: Transfer, reason: str) -> Transfer:
    """Return a transfer marked as impossible to reverse, with the reason only the first time.

    A later undo still puts the file back if it has reappeared.
    """
    return replace(
        transfer, found_at=None, error=None if transfer.given_up else reason, given_up=True
    )


def _rebased(path: str, old: str, new: str) -> str:
    """Return the path that `path` gets if it moves along with a folder from `old` to `new`."""
    return os.path.normpath(os.path.join(new, os.path.relpath(f"/{path}", f"/{old}")))


def _are_one_file(first: str, second: str) -> bool:
    return os.path.samestat(os.lstat(first), os.lstat(second))
