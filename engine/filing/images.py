"""Filing the songs of a cue sheet, which share their files and so move together or not at all."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from ...storage.database import Database
from ...storage.queries.album_tracks import AlbumTrack
from ...storage.scanned import files, image_songs


def separated_songs(db: Database, tracks: Mapping[str, Collection[int]]) -> dict[str, list[int]]:
    """Return the songs that are to be filed without the rest of their sheet, by destination.

    `tracks` has the ids of the requested tracks for each destination. Songs without features, such
    as silent ones, go wherever the others go.
    """
    separated: dict[str, list[int]] = defaultdict(list)
    for destination, ids in tracks.items():
        by_sheet = defaultdict(list)
        for file in files.by_ids(db, ids):
            if file.part and not file.missing_at:
                by_sheet[os.path.join(file.folder, file.part.sheet or file.name)].append(file.track)
        for sheet, requested in by_sheet.items():
            others = [
                song for song in image_songs.of_file(db, sheet) if song.track not in requested
            ]
            if any(song.recording or not song.analysed for song in others):
                separated[destination] += requested
    return dict(separated)


def one_for_each_file(tracks: Iterable[AlbumTrack]) -> dict[str, AlbumTrack]:
    """Return the track that stands for each file in the journal, by the file's path."""
    by_path: dict[str, AlbumTrack] = {}
    for track in tracks:
        by_path.setdefault(track.path, track)
    return by_path
