"""The songs of an image: the times from its cue sheet, and the tags of the sheet and the file."""

from dataclasses import dataclass, replace

from .cue import SheetError, SheetTrack, parse_sheet
from .tags import Tags, tags_from_fields
from .text_encodings import decode_file


@dataclass(frozen=True)
class Song:
    """One song of an image. `SheetTrack` explains its position and its times."""

    position: int
    start: float
    end: float | None
    tags: Tags


def songs_beside(
    image: Tags, content: bytes, file: int, legacy_encoding: str | None = None
) -> list[Song]:
    """Return the songs of an image that is the file with this index in a sheet beside it.

    `content` is the sheet's bytes. Raises SheetError.
    """
    decoded = decode_file(content, legacy_encoding)
    tracks = parse_sheet(decoded.text).tracks
    return [_song(image, t, garbled_sheet=decoded.garbled) for t in tracks if t.file == file]


def songs_embedded(image: Tags) -> list[Song]:
    """Return the songs that a file's CUESHEET tag gives it, if any. Raises SheetError."""
    sheet = parse_sheet(image.cue_sheet) if image.cue_sheet else None
    if not sheet or not sheet.divides or len({track.file for track in sheet.tracks}) > 1:
        return []
    return [_song(image, track) for track in sheet.tracks]


def _song(image: Tags, track: SheetTrack, *, garbled_sheet: bool = False) -> Song:
    """Return a song with the sheet's tags, and the image's where the sheet has none."""
    if image.duration and track.start >= image.duration:
        raise SheetError(f"track {track.fields['number']} starts after the end of the audio")
    end = track.end if track.end and track.end < (image.duration or track.end + 1) else None
    last_second = end or image.duration
    sheet = tags_from_fields(track.fields)
    album_artists = tags_from_fields({"artist": track.fields.get("album_artist", "")}).artists
    tags = replace(
        image,
        title=sheet.title,
        artists=sheet.artists or album_artists or image.artists,
        album_artist=sheet.album_artist or image.album_artist,
        album_artists=sheet.album_artists if sheet.album_artist else image.album_artists,
        album=sheet.album or image.album or image.title,
        compilation=sheet.compilation or image.compilation,
        disc=sheet.disc or image.disc,
        number=sheet.number,
        year=sheet.year or image.year,
        genres=sheet.genres or image.genres,
        personnel=sheet.personnel or image.personnel,
        lyrics=None,
        bpm=None,
        key=None,
        duration=last_second - track.start if last_second else None,
        cue_sheet=None,
        garbled=image.garbled or (garbled_sheet and not "".join(track.fields.values()).isascii()),
    )
    return Song(track.position, track.start, end, tags)
