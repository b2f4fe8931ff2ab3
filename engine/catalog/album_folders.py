"""Telling which folders are albums, and which tracks are loose. Everything here is pure.

The tracks decide, since an album's folder may be called anything.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ...storage.queries.album_tracks import AlbumTrack
from ...storage.scanned.folders import Folder
from ..paths import ancestors
from .folder_names import DISC_FOLDER, folded_words

# The share of a folder's tracks that must name one album. The rest are bonus tracks and typos.
ALBUM_SHARE = 0.6
_DISC_SUFFIX = re.compile(r"\W*\b(?:cd|dis[ck]) ?\d+\b.*")
_EDITION = re.compile(r"(?<=.)[(\[].*")
# A track number in a file name, as in `03 Title`, `Artist - 03`, `Track03` and `A3`.
_NUMBER = re.compile(r"(?i)(?:^[a-d]|track|(?<![^\W_]))(\d{1,3})(?!\d)")


@dataclass(frozen=True, slots=True)
class FilingUnit:
    """Tracks that are filed together: an album's folder, or loose tracks of one album, or one."""

    tracks: Sequence[AlbumTrack]
    album_folder: str | None = None


def is_disc(folder: str) -> bool:
    return bool(DISC_FOLDER.fullmatch(folded_words(os.path.basename(folder))))


def is_fixed(folder: Folder, folders: Mapping[str, Folder]) -> bool:
    """Say whether a folder is the root, an inbox itself or a chosen taste, which never move."""
    if not folder.path or folder.chosen_role in ("inbox", "taste"):
        return True
    parent = folders.get(os.path.dirname(folder.path))
    return folder.role == "inbox" and not (parent and parent.path and parent.role == "inbox")


def named_after(folder: str, tag: str) -> bool:
    """Say whether a folder's name holds an album's or a track's title, give or take an edition."""
    name, title = (folded_words(text.replace("'", "")) for text in (folder, _EDITION.sub("", tag)))
    return bool(title) and f" {title} " in f" {name} "


def filing_units(
    tracks: Iterable[AlbumTrack],
    folders: Mapping[str, Folder],
    candidates: Callable[[str], bool] = lambda folder: True,
    confirms: Callable[[str], bool] = lambda folder: False,
) -> list[FilingUnit]:
    """Divide tracks into units.

    `folders` holds every folder above a track. Only `candidates` may be albums, and all tracks
    below those must be given. A taste folder with one album in it, or any folder with one track,
    is an album only if its name says so or `confirms` does.
    """
    direct = defaultdict(list)
    for track in tracks:
        direct[track.folder].append(track)
    below = defaultdict(list)
    for path in direct:
        for above in ancestors(path):
            below[above].append(path)
    fixed = [path for path in below if path in folders and is_fixed(folders[path], folders)]
    excluded = {above for path in fixed for above in ancestors(path)}
    found = []
    for path in sorted(below.keys() & folders.keys() - excluded):  # parents come first
        held = {folder: direct[folder] for folder in below[path] if folder in direct}
        if (
            held
            and candidates(path)
            and not _is_disc_of_album(path, direct.get(path, ()))
            and _holds_one_album(folders[path], held)
        ):
            album = [track for folder in sorted(held) for track in held[folder]]
            if _is_certain(folders[path], folders, album) or confirms(path):
                found.append(FilingUnit(album, path))
                for folder in held:
                    del direct[folder]
    return found + [unit for loose in direct.values() for unit in loose_units(loose)]


def loose_units(tracks: Iterable[AlbumTrack]) -> list[FilingUnit]:
    """Group the tracks of an album that lie side by side. A few of a compilation stay single."""
    albums = defaultdict(list)
    for track in tracks:
        albums[track.folder, track.album_id].append(track)
    found = []
    for album in albums.values():
        if album[0].album and (not album[0].compilation or _are_numbered(album)):
            found.append(FilingUnit(album))
        else:
            found += [FilingUnit([track]) for track in album]
    return found


def _is_disc_of_album(folder: str, tracks: Iterable[AlbumTrack]) -> bool:
    """Say whether a folder is one disc, and not an album with a title such as `Vinyl 2`."""
    name = os.path.basename(folder)
    return is_disc(folder) and not any(folded_words(t.album) == folded_words(name) for t in tracks)


def _holds_one_album(folder: Folder, held: Mapping[str, Sequence[AlbumTrack]]) -> bool:
    """`held` gives the tracks of the folder itself and of each folder below it."""
    discs = [path for path in held if os.path.dirname(path) == folder.path and is_disc(path)]
    main = [track for path in (folder.path, *discs) for track in held.get(path, ())]
    if main and not discs and not _are_one_album(main, mirrors=folder.mirrors):
        return False
    others = held.keys() - {folder.path, *discs}
    if not others:
        return True
    # Other subfolders hold more of the album, such as `Bonus`, or are albums themselves.
    tagged = [track for tracks in held.values() for track in tracks if track.album]
    titles = {_without_disc(track.album) for track in main or tagged if track.album}
    named = any(named_after(os.path.basename(folder.path), title) for title in titles)
    if named and len(main) > 1:
        return True
    subfolders = {path[len(folder.path) + 1 :].split("/")[0] for path in others}
    if not _are_parts(tagged, held) or any(_names_album(name, titles) for name in subfolders):
        return False
    return named or (not folder.mirrors and bool(main or len(subfolders) > 1))


def _names_album(name: str, titles: Iterable[str]) -> bool:
    """Say whether a folder is named after a whole album, and not after one of its discs."""
    return not _DISC_SUFFIX.search(folded_words(name)) and any(named_after(name, t) for t in titles)


def _without_disc(album: str) -> str:
    return _DISC_SUFFIX.sub("", album) or album


def _are_parts(tagged: Sequence[AlbumTrack], held: Mapping[str, Sequence[AlbumTrack]]) -> bool:
    """Say whether several folders hold parts of one album, and not namesakes by two artists."""
    albums = {(track.album, track.album_id) for track in tagged}
    names = {album for album, _ in albums}
    all_tagged = {track.folder for track in tagged} == held.keys()
    return all_tagged and len(albums) == len(names) and len(set(map(_without_disc, names))) == 1


def _are_one_album(tracks: Sequence[AlbumTrack], *, mirrors: bool) -> bool:
    """Tracks that are pending or failed may have no tags, and then count for nothing."""
    votes = Counter(_without_disc(track.album) for track in tracks if track.album)
    voters = sum(bool(track.album) or track.analysed for track in tracks)
    if votes and max(votes.values()) >= ALBUM_SHARE * voters:
        return True
    if len(votes) > 1 or len({track.artist_id for track in tracks} - {-1}) > 1:
        return False
    return len(tracks) == 1 or (mirrors and bool(votes)) or _are_numbered(tracks)


def _are_numbered(tracks: Sequence[AlbumTrack]) -> bool:
    """Say whether the file names count from the start, as `01`, `Track 2` or `103` on disc 1."""
    matches = [_NUMBER.search(os.path.splitext(track.name)[0]) for track in tracks]
    numbers = {int(match[1]) % 100 for match in matches if match}
    counted = sum(map(bool, matches)) >= ALBUM_SHARE * len(tracks) and len(numbers) > 1
    return counted and min(numbers) <= 1 and len(numbers) >= ALBUM_SHARE * max(numbers)


def _is_certain(folder: Folder, folders: Mapping[str, Folder], album: list[AlbumTrack]) -> bool:
    if folder.role == "taste":
        return False
    if len(album) > 1:
        return True
    parent, name = folders.get(os.path.dirname(folder.path)), os.path.basename(folder.path)
    titles = (album[0].album, album[0].title)
    return bool(parent and parent.mirrors) or any(named_after(name, title) for title in titles)
