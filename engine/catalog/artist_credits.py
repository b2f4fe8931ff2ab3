"""Which artist and album each track is listed under. Everything here is pure."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...conventions.artist_names import all_names, leading_names, without_guests
from ...conventions.spelling import fold, key_id, name_key, valid_unicode
from ...storage.derived.listings import Record
from ...storage.scanned.tags import Tags
from .folder_names import DISC_FOLDER, core_words, folded_words

VARIOUS_ARTISTS = "Various Artists"
UNKNOWN_ARTIST = "Unknown artist"
_VARIOUS_KEYS = ("various artists", "various", "va", "v.a.", "v/a")
# Two artists may each have an album of one name. So many in one folder are a compilation.
COMPILATION_ARTISTS = 3


@dataclass(frozen=True, slots=True)
class Credit:
    """`artist_id` and `album_id` follow embedded tags alone, and are -1 without them."""

    artist: str
    album: str | None
    compilation: bool
    artist_id: int
    album_id: int


def _release_folder(record: Record) -> str:
    above, name = os.path.split(record.folder)
    return above if DISC_FOLDER.fullmatch(folded_words(name)) else record.folder


def _credited(tags: Tags) -> str:
    return without_guests(tags.album_artist or next(iter(tags.artists), ""))


def _names_in(tags: Tags) -> set[tuple[str, ...]]:
    """Return everyone whose album a track may belong to."""
    credited = [tags.album_artist] if tags.album_artist else tags.artists
    return {core_words(name) for credit in credited for name in all_names(credit)}


def _are_several_albums(records: Sequence[Record]) -> bool:
    """Say whether two artists have a track of one number, as albums that share a name do."""
    places = {
        (_disc(record), record.tags.number, core_words(_credited(record.tags)))
        for record in records
        if record.tags.number
    }
    return len({place[:2] for place in places}) < len(places)


def _disc(record: Record) -> tuple[str, int]:
    return record.folder[len(_release_folder(record)) :], record.tags.disc or 1


def _main_artists(album: Sequence[Record]) -> dict[int, str]:
    """Return each track's artist, which for `A & B` on an album by `A` is `A`.

    The album's artist is the longest name that begins a credit and is found in the most credits.
    A band's name is thus never cut, since all of its tracks have the whole of it.
    """
    artists = {record.track: _credited(record.tags) for record in album}
    whole = set(artists.values())
    if len(whole) == 1:
        return artists
    names = {record.track: _names_in(record.tags) for record in album}
    counts = Counter(name for found in names.values() for name in found)
    main = max(
        (name for credit in whole for name in leading_names(credit)),
        key=lambda name: (counts[core_words(name)], len(core_words(name)), name in whole, name),
    )
    tracks = [record for record in album if core_words(main) in names[record.track]]
    if 2 * len(tracks) > len(album) and not _are_several_albums(tracks):
        artists |= {record.track: main for record in tracks}
    return artists


def _reunite(namesakes: Sequence[Record], artists: Mapping[int, str]) -> dict[int, str]:
    """Return the artist `A` for each track by `A & B` that lies apart from its album by `A`."""
    by_artist = defaultdict(list)
    for record in namesakes:
        by_artist[artists[record.track]].append(record)
    found: dict[int, str] = {}
    for artist, strays in by_artist.items():
        for name in leading_names(artist)[1:]:
            album = by_artist.get(name, [])
            if len(album) > len(strays) and not _are_several_albums([*album, *strays]):
                found |= {record.track: name for record in strays}
    return found


def _is_undeclared_compilation(album: Sequence[Record], artists: Mapping[int, str]) -> bool:
    """Say whether tracks without an album artist are one album by many artists."""
    count = len({name_key(artists[record.track]) for record in album})
    if count < COMPILATION_ARTISTS:
        return False
    places = Counter((r.folder, r.tags.disc, r.tags.number) for r in album if r.tags.number)
    # Albums that merely share a name each have a track 1, and several tracks an artist.
    return max(places.values()) == 1 if places else len(album) < 2 * count


def credit_tracks(records: Sequence[Record]) -> dict[int, Credit]:
    """Credit each record. All tracks whose albums have the same name must be among them."""
    albums: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        if record.tags.album and _credited(record.tags):
            albums[fold(record.tags.album)][_release_folder(record)].append(record)
    artists = {record.track: _credited(record.tags) for record in records}
    compilations: set[int] = set()
    for by_folder in albums.values():
        for album in by_folder.values():
            artists |= _main_artists(album)
            undeclared = [record for record in album if not record.tags.album_artist]
            if _is_undeclared_compilation(undeclared, artists):
                compilations.update(record.track for record in undeclared)
        artists |= _reunite([record for album in by_folder.values() for record in album], artists)
    return {r.track: _credit(r, artists[r.track], r.track in compilations) for r in records}


def _performer(tags: Tags, artist: str) -> str:
    """Return the album's artist if a track's credit names them, and else its first artist."""
    named = (core_words(name) for credit in tags.artists for name in all_names(credit))
    return (
        artist
        if not tags.artists or core_words(artist) in named
        else without_guests(tags.artists[0])
    )


def _credit(record: Record, artist: str, compilation: bool) -> Credit:
    tags, album = record.tags, record.tags.album
    performer = _performer(tags, artist)
    flagged = tags.compilation and album is not None and not tags.album_artist
    if compilation or flagged or fold(artist) in _VARIOUS_KEYS:
        artist, compilation = VARIOUS_ARTISTS, True
    elif tags.compilation and album and performer != artist:
        compilation = True  # a DJ's mix stays under the DJ
    album_id = key_id(f"{name_key(artist)}\t{fold(album)}") if album else -1
    if not artist:
        folders = [valid_unicode(name) for name in _release_folder(record).split("/") if name]
        artist, *by_path = folders[-2:] or [UNKNOWN_ARTIST]
        album = album or next(iter(by_path), None)
    artist_id = (
        key_id(name_key(performer)) if performer and fold(performer) not in _VARIOUS_KEYS else -1
    )
    return Credit(artist, album, compilation, artist_id, album_id)
