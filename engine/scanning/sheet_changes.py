"""Reading the cue sheets that have changed, and storing which image each one describes."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from ...audio.cue import MAX_SHEET_BYTES, Sheet, SheetError, match_images, parse_sheet
from ...audio.text_encodings import decode_file, is_unicode
from ...conventions.spelling import valid_unicode
from ...storage.database import Database
from ...storage.scanned import cue_sheets, file_kinds
from ...storage.scanned.files import Stat
from ..disk import WalkResult


def read_changed_sheets(root: str, walked: WalkResult, known: Mapping[str, Stat]) -> None:
    """Add to a walk's result the bytes of each sheet whose stat is not the `known` one."""
    for path, stat in walked.sheets.items():
        if known.get(path) != stat:
            try:
                with open(os.path.join(root, path), "rb") as file:
                    walked.sheet_contents[path] = file.read(MAX_SHEET_BYTES + 1)
            except OSError as error:
                walked.unreadable[path] = error.strerror or str(error)


def record_sheets(
    db: Database, walked: WalkResult, was_walked: Callable[[str], bool], changed: Iterable[str]
) -> None:
    """Store a walk's sheets, and match sheets with images again wherever either has changed.

    `changed` are the paths of the audio files that have come or gone, which are stored already.
    """
    gone = [path for path in cue_sheets.stats(db).keys() - walked.sheets.keys() if was_walked(path)]
    cue_sheets.delete(db, gone)
    for path, content in walked.sheet_contents.items():
        cue_sheets.save(db, path, walked.sheets[path], content)
    if folders := {os.path.dirname(path) for path in (*gone, *walked.sheet_contents, *changed)}:
        for folder in folders & cue_sheets.folders_with_sheets(db):
            _match_folder(db, folder)


def _match_folder(db: Database, folder: str) -> None:
    sheets = {}
    errors: dict[str, str | None] = {}
    contents = cue_sheets.contents(db, folder)
    # A sheet often has a twin in Unicode, which is preferred because its text is certain.
    for name in sorted(contents, key=lambda name: (not is_unicode(contents[name]), name)):
        try:
            sheets[name], errors[name] = parse_sheet(decode_file(contents[name]).text), None
        except SheetError as error:
            errors[name] = str(error)
    names = cue_sheets.audio_names(db, folder)
    dividing = {
        name: sheet
        for name, sheet in sheets.items()
        if sheet.divides and not _is_for_other_file(db, folder, sheet, names)
    }
    images = match_images(dividing, names)
    used, other_files = {file.sheet for file in images.values()}, len(names) - len(images)
    for name, sheet in dividing.items():
        # With as many files as songs the album was split, and with none the sheet is a spare.
        if name not in used and 0 < other_files < len(sheet.tracks):
            errors[name] = valid_unicode(f"it names {sheet.files[0]}, which is not beside it")
    cue_sheets.set_errors(db, folder, errors)
    cue_sheets.set_images(db, folder, images)


def _is_for_other_file(db: Database, folder: str, sheet: Sheet, names: Iterable[str]) -> bool:
    """Say whether a sheet names a file that scans pass over, such as a film.

    It is for one of the audio files in `names` all the same if only their extensions differ.
    """
    named = file_kinds.within(db, [os.path.join(folder, file) for file in sheet.files if file])
    stems = {Path(path).stem for path, kind in named.items() if not kind.is_music}
    return bool(stems) and stems.isdisjoint(Path(name).stem for name in names)
