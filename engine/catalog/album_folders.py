"""Deciding which folders are albums, and which tracks are loose. Nothing here does I/O.

An album's folder can have any name, so the decision rests mainly on the tracks inside it. A track
is loose if it lies in no album's folder.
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

# The share of a folder's tracks that must have the same album tag for the folder to be that album.
# The rest may be bonus tracks or have typos.
ALBUM_SHARE = 0.6
_DISC_SUFFIX = re.compile(r"\W*\b(?:cd|dis[ck]) ?\d+\b.*")
_EDITION = re.compile(r"(?<=.)[(\[].*")
# A track number in a file name, as in `03 Title`, `Artist - 03`, `Track03` and `A3`.
_TRACK_NUMBER = re.compile(r"(?i)(?:^[a-d]|track|(?<![^\W_]))(\d{1,3})(?!\d)")


@dataclass(frozen=True, slots=True)
class FilingUnit:
    """Tracks that are always filed together.

    They are the contents of `album_folder` if that is set. Otherwise they are loose tracks of one
    album that lie in the same folder, or a single track.
    """

    tracks: Sequence[AlbumTrack]
    album_folder: str | None = None


def is_disc_folder(folder: str) -> bool:
    """Say whether a folder has the name of one disc of an album, such as `CD1` or `Side A`."""
    return bool(DISC_FOLDER.fullmatch(folded_words(os.path.basename(folder))))


def is_immovable_folder(folder: Folder, folders: Mapping[str, Folder]) -> bool:
    """Say whether filing must never move or remove a folder.

    That holds for the root, the top folder of an inbox, and a folder whose role the user set to
    taste or inbox. `folders` maps paths to folders, and includes this one's parent.
    """
    if not folder.path or folder.chosen_role in ("inbox", "taste"):
        return True
    parent = folders.get(os.path.dirname(folder.path))
    return folder.role == "inbox" and not (parent and parent.path and parent.role == "inbox")


def is_named_after(folder: str, tag: str) -> bool:
    """Say whether a folder's name contains an album's or a track's title as whole words.

    A bracketed suffix of the title, such as `(Deluxe Edition)`, is ignored.
    """
    name, title = (folded_words(text.replace("'", "")) for text in (folder, _EDITION.sub("", tag)))
    return bool(title) and f" {title} " in f" {name} "


def filing_units(
    tracks: Iterable[AlbumTrack],
    folders: Mapping[str, Folder],
    is_candidate: Callable[[str], bool] = lambda folder: True,
    is_confirmed: Callable[[str], bool] = lambda folder: False,
) -> list[FilingUnit]:
    """Group tracks into the units that are filed together, with the album folders first.

    `folders` holds every folder above a track, by path. Only a folder for which `is_candidate` is
    true can be an album, and `tracks` must include all tracks below such a folder.

    Two cases are ambiguous: a taste folder that holds one album, and a folder with one track whose
    name and parent do not mark it as an album. These are albums only if `is_confirmed` says so.
    """
    tracks_in = defaultdict(list)
    for track in tracks:
        tracks_in[track.folder].append(track)
    subfolders_of = defaultdict(list)
    for path in tracks_in:
        for above in ancestors(path):
            subfolders_of[above].append(path)
    immovable = [
        path
        for path in subfolders_of
        if path in folders and is_immovable_folder(folders[path], folders)
    ]
    excluded = {above for path in immovable for above in ancestors(path)}
    units = []
    for path in sorted(subfolders_of.keys() & folders.keys() - excluded):  # Parents come first.
        tracks_by_folder = {
            folder: tracks_in[folder] for folder in subfolders_of[path] if folder in tracks_in
        }
        if (
            tracks_by_folder
            and is_candidate(path)
            and not _is_disc_of_album(path, tracks_in.get(path, ()))
            and _holds_one_album(folders[path], tracks_by_folder)
        ):
            album = [
                track for folder in sorted(tracks_by_folder) for track in tracks_by_folder[folder]
            ]
            if _is_certainly_album(folders[path], folders, album) or is_confirmed(path):
                units.append(FilingUnit(album, path))
                for folder in tracks_by_folder:
                    del tracks_in[folder]
    return units + [unit for loose in tracks_in.values() for unit in loose_units(loose)]


def loose_units(tracks: Iterable[AlbumTrack]) -> list[FilingUnit]:
    """Group loose tracks that are in the same folder and from the same album.

    Each track without an album is a separate unit. So is each track of a compilation, unless the
    file names are numbered like a complete album. The songs of a cue sheet are always one unit.
    """
    albums = defaultdict(list)
    for track in tracks:
        albums[track.folder, track.sheet or track.album_id].append(track)
    units = []
    for album in albums.values():
        if album[0].sheet or (
            album[0].album and (not album[0].compilation or _are_numbered(album))
        ):
            units.append(FilingUnit(album))
        else:
            units += [FilingUnit([track]) for track in album]
    return units


def _is_disc_of_album(folder: str, tracks: Iterable[AlbumTrack]) -> bool:
    """Say whether a folder is one disc, and not an album with a title such as `Vinyl 2`."""
    name = os.path.basename(folder)
    return is_disc_folder(folder) and not any(
        folded_words(t.album) == folded_words(name) for t in tracks
    )


def _holds_one_album(folder: Folder, tracks_by_folder: Mapping[str, Sequence[AlbumTrack]]) -> bool:
    """Say whether all tracks in and below a folder form a single album.

    `tracks_by_folder` has the tracks directly in the folder and in each folder below it.
    """
    discs = [
        path
        for path in tracks_by_folder
        if os.path.dirname(path) == folder.path and is_disc_folder(path)
    ]
    main = [track for path in (folder.path, *discs) for track in tracks_by_folder.get(path, ())]
    if main and not discs and not _are_one_album(main, named_after_tags=folder.named_after_tags):
        return False
    others = tracks_by_folder.keys() - {folder.path, *discs}
    if not others:
        return True
    # Other subfolders hold more of the album, such as `Bonus`, or are albums themselves.
    tagged = [track for tracks in tracks_by_folder.values() for track in tracks if track.album]
    titles = {_without_disc(track.album) for track in main or tagged if track.album}
    named = any(is_named_after(os.path.basename(folder.path), title) for title in titles)
    if named and len(main) > 1:
        return True
    subfolders = {path[len(folder.path) + 1 :].split("/")[0] for path in others}
    if not _are_parts_of_one_album(tagged, tracks_by_folder) or any(
        _names_album(name, titles) for name in subfolders
    ):
        return False
    return named or (not folder.named_after_tags and bool(main or len(subfolders) > 1))


def _names_album(name: str, titles: Iterable[str]) -> bool:
    """Say whether a folder is named after a whole album, and not after one of its discs."""
    return not _DISC_SUFFIX.search(folded_words(name)) and any(
        is_named_after(name, t) for t in titles
    )


def _without_disc(album: str) -> str:
    return _DISC_SUFFIX.sub("", album) or album


def _are_parts_of_one_album(
    tagged: Sequence[AlbumTrack], tracks_by_folder: Mapping[str, Sequence[AlbumTrack]]
) -> bool:
    """Say whether several folders hold parts of one album.

    Albums by different artists that only share a title are not one album.
    """
    albums = {(track.album, track.album_id) for track in tagged}
    names = {album for album, _ in albums}
    all_tagged = {track.folder for track in tagged} == tracks_by_folder.keys()
    return all_tagged and len(albums) == len(names) and len(set(map(_without_disc, names))) == 1


def _are_one_album(tracks: Sequence[AlbumTrack], *, named_after_tags: bool) -> bool:
    """Say whether the tracks of one folder are an album, from their tags or their numbering.

    A track without an album tag is not counted if it is pending or failed, since its tags may not
    have been read. `named_after_tags` says that the folder's name matches the artist or the album.
    """
    if tracks[0].sheet and all(track.sheet == tracks[0].sheet for track in tracks):
        return True
    album_counts = Counter(_without_disc(track.album) for track in tracks if track.album)
    readable = sum(bool(track.album) or track.analysed for track in tracks)
    if album_counts and max(album_counts.values()) >= ALBUM_SHARE * readable:
        return True
    if len(album_counts) > 1 or len({track.artist_id for track in tracks} - {-1}) > 1:
        return False
    return len(tracks) == 1 or (named_after_tags and bool(album_counts)) or _are_numbered(tracks)


def _are_numbered(tracks: Sequence[AlbumTrack]) -> bool:
    """Say whether most file names have track numbers that start at 1 and have few gaps.

    Examples are `01`, `Track 2`, and `103` for the third track of disc 1.
    """
    matches = [_TRACK_NUMBER.search(os.path.splitext(track.name)[0]) for track in tracks]
    numbers = {int(match[1]) % 100 for match in matches if match}
    mostly_numbered = sum(map(bool, matches)) >= ALBUM_SHARE * len(tracks) and len(numbers) > 1
    return mostly_numbered and min(numbers) <= 1 and len(numbers) >= ALBUM_SHARE * max(numbers)


def _is_certainly_album(
    folder: Folder, folders: Mapping[str, Folder], album: list[AlbumTrack]
) -> bool:
    """Say whether a folder that holds one album is that album's folder beyond doubt."""
    if folder.role == "taste":
        return False
    if len(album) > 1:
        return True
    parent, name = folders.get(os.path.dirname(folder.path)), os.path.basename(folder.path)
    titles = (album[0].album, album[0].title)
    return bool(parent and parent.named_after_tags) or any(
        is_named_after(name, title) for title in titles
    )
