"""Planning a filing: which files go where, with their lyrics and covers."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..audio.formats import AUDIO_SUFFIXES
from ..storage import facts, files, folders, tags
from ..storage.database import Database
from ..storage.errors import TunetreeError
from ..storage.files import Sighting
from ..storage.journal import Transfer
from . import roles
from .walk import Walker, ancestors

_IMAGES = (".jpg", ".jpeg", ".png", ".webp", ".gif")
# What belongs to the track of the same name, or else to the album in the same folder.
_COMPANIONS = (*_IMAGES, ".lrc", ".txt", ".cue", ".log", ".nfo", ".pdf")
_COVERS = ("cover", "folder", "front", "album", "albumart", "artwork")
_GONE = "the file is not there; run `tunetree scan`"


def itinerary(
    db: Database, wanted: Mapping[str, list[int]], ignore: Sequence[str], *, copies: bool
) -> list[Transfer]:
    """Return the transfers that bring tracks into folders. Those that cannot be made say why."""
    root = facts.root(db)
    walker = Walker.of(db, ignore)
    transfers: list[Transfer] = []
    for folder, ids in wanted.items():
        if not walker.reaches(folder) or any(
            os.path.isfile(os.path.join(root, above)) for above in ancestors(folder)
        ):
            raise TunetreeError(f"{folder} is not a folder that tunetree reads; choose another")
        by_folder = defaultdict(list)
        for file in files.by_ids(db, set(ids)):
            if file.missing_at:
                transfers.append(Transfer(file.track, file.path, file.path, copies, error=_GONE))
            else:
                by_folder[file.folder].append(file)
        for source, own in by_folder.items():
            if source != folder:
                transfers += _from_folder(db, root, source, own, folder, set(ids), copies)
    return list(_checked(root, transfers))


def _album_folder(db: Database, source: str, going: set[int]) -> str | None:
    """Return the folder that goes along with the tracks, if they are all of an album's own."""
    above, name = os.path.split(source)
    album = above if roles.DISC.fullmatch(roles.words(name)) else source
    held = [track for _, track, _ in files.present(db, album)] if album else []
    named = {own.album for own in tags.of(db, held).values()} if going.issuperset(held) else set()
    known = folders.by_paths(db, [album]).get(album)
    whole = len(held) > 1 and len(named) == 1 and None not in named
    return album if whole and known and known.mirrors and not known.chosen_role else None


def _from_folder(
    db: Database,
    root: str,
    source: str,
    tracks: list[Sighting],
    folder: str,
    going: set[int],
    copies: bool,
) -> Iterator[Transfer]:
    album = _album_folder(db, source, going)
    target = os.path.join(folder, source[album.rfind("/") + 1 :]) if album else folder
    if target == source:
        return
    names = {os.path.basename(file.path): file.track for file in tracks}
    for name, track in names.items():
        yield Transfer(track, os.path.join(source, name), os.path.join(target, name), copies)
    beside = _files_in(root, source)
    staying = {_stem(n) for n in beside if n not in names and _suffix(n) in AUDIO_SUFFIXES}
    stems = set(map(_stem, names))
    for name in beside:
        own = _stem(name) in stems
        cover = _suffix(name) in _IMAGES and _stem(name).lower() in _COVERS and not staying
        if _suffix(name) in _COMPANIONS and (own or cover or album):
            shared = copies or _stem(name) in staying
            yield Transfer(None, os.path.join(source, name), os.path.join(target, name), shared)
    if album and album != source:
        for name in _files_in(root, album):
            if _suffix(name) in _COMPANIONS:
                to = os.path.join(os.path.dirname(target), name)
                yield Transfer(None, os.path.join(album, name), to, copies)


def _checked(root: str, transfers: list[Transfer]) -> Iterator[Transfer]:
    """A companion that cannot go is left without a word, and so is that of a track that stays."""
    targets: set[str] = set()
    stayed: set[str] = set()
    for step in transfers:
        error = None
        if step.error or not os.path.exists(os.path.join(root, step.source)):
            error = _GONE
        elif step.target in targets or os.path.lexists(os.path.join(root, step.target)):
            error = "that name is taken; rename one of the two"
        if step.track and error:
            stayed |= {_stem(step.source), os.path.dirname(step.source)}
            yield replace(step, error=error)
        elif step.track or not (error or _belongs_to(step.source, stayed)):
            targets.add(step.target)
            above = (os.path.join(root, path) for path in ancestors(os.path.dirname(step.target)))
            yield replace(step, new_folders=sum(not os.path.isdir(path) for path in above))


def _belongs_to(path: str, stayed: set[str]) -> bool:
    is_cover = _stem(os.path.basename(path)).lower() in _COVERS
    return _stem(path) in stayed or (is_cover and os.path.dirname(path) in stayed)


def _files_in(root: str, folder: str) -> list[str]:
    with contextlib.suppress(OSError), os.scandir(os.path.join(root, folder)) as entries:
        return sorted(entry.name for entry in entries if entry.is_file())
    return []


def _stem(name: str) -> str:
    return os.path.splitext(name)[0]


def _suffix(name: str) -> str:
    return os.path.splitext(name)[1].lower()
