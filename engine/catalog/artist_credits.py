"""Deciding which artist and album each track is listed under. Nothing here does I/O."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...conventions.artist_names import (
    VARIOUS_ARTISTS_SPELLINGS,
    all_names,
    leading_names,
    without_featured_artists,
)
from ...conventions.spelling import fold, key_id, name_key, valid_unicode
from ...storage.derived.listings import TrackRecord
from ...storage.scanned.tags import Tags
from .folder_names import DISC_FOLDER, core_words, folded_words

VARIOUS_ARTISTS = "Various Artists"
UNKNOWN_ARTIST = "Unknown artist"
# Tracks in one folder with one album title are a compilation if they have at least this many
# artists. Two artists may simply each have an album of that title.
COMPILATION_ARTISTS = 3


@dataclass(frozen=True, slots=True)
class Credit:
    """The artist and album under which one track is listed.

    For an untagged track, `artist` and `album` come from its folders' names. `artist_id` and
    `album_id` are hashes of the tags alone, and are -1 if the tag is absent.
    """

    artist: str
    album: str | None
    compilation: bool
    artist_id: int
    album_id: int


def _album_folder(record: TrackRecord) -> str:
    """Return a track's folder, or the folder above it if that is a disc such as `CD1`."""
    above, name = os.path.split(record.folder)
    return above if DISC_FOLDER.fullmatch(folded_words(name)) else record.folder


def _credited_artist(tags: Tags) -> str:
    """Return the album artist, or else the first artist, without any featured artists."""
    return without_featured_artists(tags.album_artist or next(iter(tags.artists), ""))


def _possible_album_artists(tags: Tags) -> set[tuple[str, ...]]:
    """Return each individual name in a track's album artist, or else its artists, as words."""
    credited = tags.artists
    if tags.album_artist:
        # Some tracks of an album may lack the tags that show `A/B` to be a list of two.
        credited = (tags.album_artist, *tags.album_artists, *tags.album_artist.split("/"))
    return {core_words(name) for credit in credited for name in all_names(credit)}


def _are_several_albums(records: Sequence[TrackRecord]) -> bool:
    """Say whether two artists have a track with the same disc and track number.

    That shows that the tracks come from different albums with the same title.
    """
    positions = {
        (_disc(record), record.tags.number, core_words(_credited_artist(record.tags)))
        for record in records
        if record.tags.number
    }
    return len({position[:2] for position in positions}) < len(positions)


def _disc(record: TrackRecord) -> tuple[str, int]:
    return record.folder[len(_album_folder(record)) :], record.tags.disc or 1


def _main_artists(album: Sequence[TrackRecord]) -> dict[int, str]:
    """Return the artist of each track of an album, by track id.

    A track by `A & B` on an album by `A` gets `A`. The album's artist is chosen among the names
    with which a credit begins: the one that occurs in the most credits, and of those the longest. A
    band such as `Simon & Garfunkel` keeps its name, because every track has all of it.
    """
    artists = {record.track: _credited_artist(record.tags) for record in album}
    full_credits = set(artists.values())
    if len(full_credits) == 1:
        return artists
    names = {record.track: _possible_album_artists(record.tags) for record in album}
    counts = Counter(name for track_names in names.values() for name in track_names)
    main = max(
        (name for credit in full_credits for name in leading_names(credit)),
        key=lambda name: (
            counts[core_words(name)],
            len(core_words(name)),
            name in full_credits,
            name,
        ),
    )
    tracks = [record for record in album if core_words(main) in names[record.track]]
    if 2 * len(tracks) > len(album) and not _are_several_albums(tracks):
        artists |= {record.track: main for record in tracks}
    return artists


def _artists_of_separated_tracks(
    same_title: Sequence[TrackRecord], artists: Mapping[int, str]
) -> dict[int, str]:
    """Return the artist `A` for each track by `A & B` that is not in the folder of A's album.

    All of `same_title` have the same album title. `artists` is each track's artist so far, and the
    result holds only the corrections to it, by track id.
    """
    by_artist = defaultdict(list)
    for record in same_title:
        by_artist[artists[record.track]].append(record)
    corrected: dict[int, str] = {}
    for artist, separated in by_artist.items():
        for name in leading_names(artist)[1:]:
            album = by_artist.get(name, [])
            if len(album) > len(separated) and not _are_several_albums([*album, *separated]):
                corrected |= {record.track: name for record in separated}
    return corrected


def _is_undeclared_compilation(album: Sequence[TrackRecord], artists: Mapping[int, str]) -> bool:
    """Say whether tracks without an album artist are one album by many artists."""
    count = len({name_key(artists[record.track]) for record in album})
    if count < COMPILATION_ARTISTS:
        return False
    positions = Counter((r.folder, r.tags.disc, r.tags.number) for r in album if r.tags.number)
    # Separate albums with the same title repeat track numbers. Where there are no numbers, they are
    # recognised by having at least two tracks for each artist.
    return max(positions.values()) == 1 if positions else len(album) < 2 * count


def credit_tracks(records: Sequence[TrackRecord]) -> dict[int, Credit]:
    """Return the artist and album of each track, by track id.

    Tracks with the same album title are compared with each other, so `records` must include all of
    them.
    """
    albums: dict[str, dict[str, list[TrackRecord]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        if record.tags.album and _credited_artist(record.tags):
            albums[fold(record.tags.album)][_album_folder(record)].append(record)
    artists = {record.track: _credited_artist(record.tags) for record in records}
    compilations: set[int] = set()
    for by_folder in albums.values():
        for album in by_folder.values():
            artists |= _main_artists(album)
            undeclared = [record for record in album if not record.tags.album_artist]
            if _is_undeclared_compilation(undeclared, artists):
                compilations.update(record.track for record in undeclared)
        artists |= _artists_of_separated_tracks(
            [record for album in by_folder.values() for record in album], artists
        )
    return {r.track: _credit(r, artists[r.track], r.track in compilations) for r in records}


def _performer(tags: Tags, artist: str) -> str:
    """Return the album's artist if a track's credit names them, and else its first artist."""
    named = (core_words(name) for credit in tags.artists for name in all_names(credit))
    return (
        artist
        if not tags.artists or core_words(artist) in named
        else without_featured_artists(tags.artists[0])
    )


def _credit(record: TrackRecord, artist: str, compilation: bool) -> Credit:
    tags, album = record.tags, record.tags.album
    performer = _performer(tags, artist)
    flagged = tags.compilation and album is not None and not tags.album_artist
    if compilation or flagged or fold(artist) in VARIOUS_ARTISTS_SPELLINGS:
        artist, compilation = VARIOUS_ARTISTS, True
    elif tags.compilation and album and performer != artist:
        compilation = True  # A DJ's mix is still listed under the DJ.
    album_id = key_id(f"{name_key(artist)}\t{fold(album)}") if album else -1
    if not artist:
        folders = [valid_unicode(name) for name in _album_folder(record).split("/") if name]
        artist, *by_path = folders[-2:] or [UNKNOWN_ARTIST]
        album = album or next(iter(by_path), None)
    artist_id = (
        key_id(name_key(performer))
        if performer and fold(performer) not in VARIOUS_ARTISTS_SPELLINGS
        else -1
    )
    return Credit(artist, album, compilation, artist_id, album_id)
