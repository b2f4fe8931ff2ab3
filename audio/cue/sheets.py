"""Parsing the text of a cue sheet. Nothing here does I/O."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

# A larger file is no cue sheet. One with 99 tracks takes about 20 kB.
MAX_SHEET_BYTES = 1 << 20
# A time is minutes, seconds and frames, of which a CD has this many in a second.
_FRAMES_PER_SECOND = 75
_INDEX = re.compile(r"(\d{1,3})\s+(\d{1,5}):(\d{1,2}):(\d{1,2})", re.ASCII)
_TRACK = re.compile(r"(\d{1,4})\s+(\S+)", re.ASCII)
_FILE = re.compile(r'"(.*)"\s*\w*|(.+?)(?:\s+\w+)?')
_COMMAND = re.compile(r"\s*((?:REM\s+)?\S+)\s*(.*)", re.IGNORECASE)
# These are the tag fields that commands set, before the first track and within a track.
_COMMON_FIELDS = {
    "SONGWRITER": "personnel",
    "REM COMPOSER": "personnel",
    "REM GENRE": "genre",
    "REM DATE": "date",
}
_ALBUM_FIELDS = {"TITLE": "album", "PERFORMER": "album_artist", "REM DISCNUMBER": "disc"}
_SONG_FIELDS = {"TITLE": "title", "PERFORMER": "artist"}


class SheetError(Exception):
    """A cue sheet is broken. The message gives the user the reason."""


@dataclass(frozen=True)
class SheetTrack:
    """One audio track of a sheet, which lies in the sheet's file with the index `file`.

    `position` counts the audio tracks from 1. The song lasts from its INDEX 01 at `start` seconds
    to that of the next track, or to the end of the file if `end` is None. A pregap therefore ends
    the song before it, as on a CD. `fields` are its raw tags, including those of the album.
    """

    position: int
    file: int
    start: float
    end: float | None
    fields: Mapping[str, str]


@dataclass(frozen=True)
class Sheet:
    """The names of a sheet's files as it spells them, and its audio tracks."""

    files: tuple[str, ...]
    tracks: tuple[SheetTrack, ...]

    @property
    def divides(self) -> bool:
        """Whether any file holds several songs. A sheet for files that are split adds nothing."""
        return len({track.file for track in self.tracks}) < len(self.tracks)


@dataclass
class _Draft:
    """A track that is being read. Its file and start are known once its INDEX 01 is read."""

    number: str
    is_audio: bool
    fields: dict[str, str] = field(default_factory=dict)
    file: int = -1
    start: float | None = None

    def add_index(self, file: int, kind: int, minutes: int, seconds: int, frames: int) -> None:
        if kind != 1:
            return
        if self.start is not None:
            raise SheetError(f"track {self.number} has more than one INDEX 01")
        self.file, self.start = file, 60 * minutes + seconds + frames / _FRAMES_PER_SECOND


def parse_sheet(text: str) -> Sheet:
    """Parse a sheet, ignoring the commands that say nothing about songs. Raises SheetError."""
    if len(text) > MAX_SHEET_BYTES:
        raise SheetError("it is too large for a cue sheet")
    files: list[str] = []
    drafts: list[_Draft] = []
    album: dict[str, str] = {}
    for number, line in enumerate(re.split("\r\n?|\n", text.replace("\ufeff", "")), 1):
        if not (match := _COMMAND.fullmatch(line.rstrip())):
            continue
        command, value = " ".join(match[1].upper().split()), match[2]
        if command == "FILE" and (name := _FILE.fullmatch(value)):
            files.append(name[1] or name[2] or "")
        elif command == "TRACK" and (track := _TRACK.fullmatch(value)):
            drafts.append(_Draft(track[1], track[2].upper() == "AUDIO"))
        elif command == "INDEX" and drafts and (index := _INDEX.fullmatch(value)):
            drafts[-1].add_index(max(len(files) - 1, 0), *map(int, index.groups()))
        elif command in ("FILE", "TRACK", "INDEX"):
            raise SheetError(f"line {number} is no valid {command}")
        elif tag := (_COMMON_FIELDS | (_SONG_FIELDS if drafts else _ALBUM_FIELDS)).get(command):
            text_value = value[1:].removesuffix('"') if value.startswith('"') else value
            (drafts[-1].fields if drafts else album)[tag] = text_value
    return Sheet(tuple(files) or ("",), _audio_tracks(drafts, album))


def _audio_tracks(drafts: list[_Draft], album: Mapping[str, str]) -> tuple[SheetTrack, ...]:
    tracks: list[SheetTrack] = []
    for draft, following in zip(drafts, [*drafts[1:], None], strict=False):
        if not draft.is_audio:
            continue
        if draft.start is None:
            raise SheetError(f"track {draft.number} has no INDEX 01")
        end = following.start if following and following.file == draft.file else None
        if following and end is not None and end <= draft.start:
            if following.is_audio:
                raise SheetError(f"track {following.number} does not start after the one before")
            end = None
        fields = {**album, "number": draft.number, **draft.fields}
        tracks.append(SheetTrack(len(tracks) + 1, draft.file, draft.start, end, fields))
    if not tracks:
        raise SheetError("it lists no audio track")
    return tuple(tracks)
