"""Finding the files that the cue sheets of one folder describe. Nothing here does I/O.

A sheet often keeps the name that the ripper wrote, such as `CDImage.wav`, after its image was
compressed or renamed.
"""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from .sheets import Sheet

# These are the code pages of Windows for Cyrillic, Japanese, Chinese, Korean, Central European,
# Greek and Turkish text, in which rippers write a file's name.
_CODE_PAGES = ("cp1251", "cp932", "gbk", "cp950", "cp949", "cp1250", "cp1253", "cp1254")


class SheetFile(NamedTuple):
    """One of a sheet's files: the name of the sheet, and an index into its `files`."""

    sheet: str
    file: int


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _stem(name: str) -> str:
    return _folded(os.path.splitext(name)[0])


def _last_part(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def _misread(code_page: str, name: str) -> str:
    """Return a name as a sheet in this code page spells it, when it is read as Windows-1252."""
    written = unicodedata.normalize("NFC", name).encode(code_page, "replace")
    return _last_part(written.decode("cp1252", "replace"))


def _ascii_outline(name: str) -> str:
    """Return what remains of a name if it is decoded with the wrong encoding."""
    return re.sub(r"[^\x00-\x7f]+", "?", _stem(name))


def match_images(sheets: Mapping[str, Sheet], names: Collection[str]) -> dict[str, SheetFile]:
    """Return the sheet that describes each of a folder's audio files, for those that have one.

    `sheets` are the folder's sheets by name. A file has at most one sheet: the one whose claim is
    the most exact, and among equals the first in `sheets`.
    """
    spelled = {
        SheetFile(name, index): _last_part(sheet.files[index])
        for name, sheet in sheets.items()
        for index in sorted({track.file for track in sheet.tracks})
    }
    by_sheet = defaultdict(list)
    for file in spelled:
        by_sheet[file.sheet].append(file)
    # A sheet with one file may be named after it, as `Album.cue` or as `Album.flac.cue`.
    named_after = {files[0]: sheet for sheet, files in by_sheet.items() if len(files) == 1}
    without_cue = {file: os.path.splitext(sheet)[0] for file, sheet in named_after.items()}
    matched: dict[str, SheetFile] = {}

    def match(
        wanted: Mapping[SheetFile, str],
        key: Callable[[str], str],
        *,
        guess: bool,
        code_page: str | None = None,
    ) -> None:
        """Match the names that are equal under `key`. A guess must have a single candidate.

        With `code_page`, the wanted names are taken to be written in it.
        """
        candidates, found = defaultdict(list), set(matched.values())
        for name in sorted(names):
            candidates[key(_misread(code_page, name) if code_page else name)].append(name)
        for file, name in wanted.items():
            alike = candidates[key(name)]
            free = [name for name in alike if name not in matched]
            if free and file not in found and not (guess and alike[1:]):
                matched[free[0]] = file

    match(spelled, str, guess=False)
    match(spelled, _folded, guess=False)
    match(without_cue, _folded, guess=False)
    match(spelled, _stem, guess=False)
    for code_page in _CODE_PAGES:
        match(spelled, _stem, guess=False, code_page=code_page)
    match(named_after, _stem, guess=False)
    match(spelled, _ascii_outline, guess=True)
    match(named_after, lambda name: "the only file of the folder", guess=True)
    return matched
