"""Giving a probed file the tracks that it should have: one, or one for each song of its sheet."""

import math
from collections.abc import Mapping, Sequence

from ...storage.database import Database
from ...storage.scanned import analyses, files, image_songs, relinks
from ...storage.scanned.files import Part, TrackFile
from ...storage.user_data import history
from .jobs import Probe


def probes_by_track(db: Database, probes: Mapping[int, Probe], now: float) -> dict[int, Probe]:
    """Return a probe for each track of some files, given each file's probe by one of its tracks.

    Tracks are added for new songs. A track that its file no longer holds is marked as missing.
    """
    result: dict[int, Probe] = {}
    for file in files.by_ids(db, probes):
        probe = probes[file.track]
        if file.part or probe.songs:
            result |= _divide(db, image_songs.of_file(db, file.path), probe, now)
        else:
            result[file.track] = probe
    for track, probe in result.items():
        image_songs.set_sheet_error(db, track, probe.sheet_error)
    return result


def _divide(db: Database, tracks: list[TrackFile], probe: Probe, now: float) -> dict[int, Probe]:
    """Make the present tracks of one file agree with its probe."""
    first, wanted = tracks[0], probe.songs or (probe,)
    # The songs of an image are as old as the image, unless they may replace missing songs.
    is_first_division = not first.part and not image_songs.any_missing_beside(db, first.track)
    added_at = first.added_at if is_first_division else now
    result = {}
    former = image_songs.missing_from_file(db, first.path, probe.sound)
    for song, known in zip(wanted, _same_songs(tracks, former, wanted), strict=True):
        track = known.track if known else relinks.add_for_same_file(db, first.track, added_at)
        if known and known.missing_at:
            relinks.absorb(db, track, relinks.add_for_same_file(db, first.track, now))
        if not known or known.missing_at or known.part != song.part:
            image_songs.set_part(db, track, song.part)
        if known and known.file_sound == probe.sound:
            analyses.set_sound(db, track, song.sound)  # Only the sheet's times can have changed.
        if not known and first.guessed:
            files.set_guessed(db, [track], True)
        result[track] = song
    for left in (track for track in tracks if track.track not in result):
        # This track is replaced by its songs, unless its history is that of other music.
        if not left.part and not (left.sound and history.tracks_with_history(db, [left.track])):
            analyses.set_sound(db, left.track, probe.sound)
        relinks.release_file(db, left.track, now)
    return result


def _same_songs(
    present: Sequence[TrackFile], former: Sequence[TrackFile], songs: Sequence[Probe]
) -> list[TrackFile | None]:
    """Return the track that each song has had so far, or None for a new song.

    `present` are the file's tracks, and `former` the songs that it has lost. While their number
    stays the same, songs are told by their order, and otherwise by their times.
    """
    latest = [track for track in present if track.part] or former
    if songs[0].part and len(latest) == len(songs):
        return list(latest)
    tracks = [*present, *former]
    return [next((t for t in tracks if _mostly_overlap(t, song)), None) for song in songs]


def _mostly_overlap(track: TrackFile, song: Probe) -> bool:
    """Say whether a track and a song have more than half of the longer one in common."""
    if not track.part or not song.part:
        return track.part is song.part
    starts = track.part.start, song.part.start
    ends = _end(track.part, track.duration), _end(song.part, song.tags.duration)
    return 2 * (min(ends) - max(starts)) > max(ends[0] - starts[0], ends[1] - starts[1])


def _end(part: Part, duration: float | None) -> float:
    return part.end or part.start + (duration or math.inf)
