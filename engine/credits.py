"""Which artist and album each track is listed under. Everything here is pure."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ..storage.listings import Record
from ..storage.spelling import fold, key_id, legible, name_key
from .roles import DISC, words

VARIOUS = "Various Artists"
UNKNOWN = "Unknown artist"
_VARIOUS_KEYS = ("various artists", "various", "va", "v.a.", "v/a")
# Two artists may each have an album of one name. So many in one folder are a compilation.
COMPILATION_ARTISTS = 3
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Credit:
    """`artist_id` and `album_id` follow embedded tags alone, and are -1 without them."""

    artist: str
    album: str | None
    compilation: bool
    artist_id: int
    album_id: int


def natural(text: str) -> str:
    """Return a key by which `2` sorts before `10`."""
    return _DIGITS.sub(lambda number: number[0].zfill(4), text)


def _release_folder(record: Record) -> str:
    above, name = os.path.split(record.folder)
    return above if DISC.fullmatch(words(name)) else record.folder


def _undeclared_compilations(records: Sequence[Record]) -> set[int]:
    """Find albums by many artists that no tag marks as such."""
    albums = defaultdict(list)
    for record in records:
        if record.tags.album and record.tags.artists and not record.tags.album_artist:
            albums[fold(record.tags.album), _release_folder(record)].append(record)
    found = set()
    for album in albums.values():
        artists = {name_key(record.tags.artists[0]) for record in album}
        if len(artists) < COMPILATION_ARTISTS:
            continue
        places = Counter((r.folder, r.tags.disc, r.tags.number) for r in album if r.tags.number)
        # Albums that merely share a name each have a track 1, and several tracks an artist.
        if max(places.values()) == 1 if places else len(album) < 2 * len(artists):
            found |= {record.track for record in album}
    return found


def credits(records: Sequence[Record]) -> dict[int, Credit]:
    """Credit each record. All tracks of an album without an album artist must be among them."""
    undeclared = _undeclared_compilations(records)
    return {record.track: _credit(record, record.track in undeclared) for record in records}


def _credit(record: Record, compilation: bool) -> Credit:
    tags = record.tags
    performer = tags.artists[0] if tags.artists else tags.album_artist
    artist = tags.album_artist or performer
    album = tags.album
    flagged = tags.compilation and album is not None and not tags.album_artist
    if compilation or flagged or fold(artist or "") in _VARIOUS_KEYS:
        artist, compilation = VARIOUS, True
    elif tags.compilation and album and name_key(artist or "") != name_key(performer or ""):
        compilation = True  # a DJ's mix stays under the DJ
    album_id = key_id(f"{name_key(artist or '')}\t{fold(album)}") if album else -1
    if artist is None:
        folders = [legible(name) for name in _release_folder(record).split("/") if name]
        artist, *by_path = folders[-2:] or [UNKNOWN]
        album = album or next(iter(by_path), None)
    artist_id = (
        key_id(name_key(performer)) if performer and fold(performer) not in _VARIOUS_KEYS else -1
    )
    return Credit(artist, album, compilation, artist_id, album_id)
