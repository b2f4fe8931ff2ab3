"""The listings, and the views that follow from each track alone: artist, mood and folders."""

import os
from collections.abc import Collection, Mapping

from ..storage import folders, groups, lessons, listings, tags, views
from ..storage.database import Database
from ..storage.folders import Folder
from ..storage.groups import Step
from ..storage.listings import Listing, Record
from ..storage.spelling import fold, legible, name_key
from . import effects, moods
from .corrections import MoodCorrections
from .credits import Credit, credits, natural
from .folder_names import DISC, words
from .home import Home
from .walk import ancestors

# Tracks listed at a time, which bounds the memory of a first scan.
BATCH = 5000


def place(db: Database, home: Home, view: int, touched: Collection[int]) -> None:
    if view == views.ARTIST:
        _list_by_artist(db, touched)
    elif view == views.MOOD:
        _place_by_mood(db, home, touched)
    else:
        _place_by_folder(db, touched)
    groups.prune(db, view)


def _list_by_artist(db: Database, touched: Collection[int]) -> None:
    """Derive the listings of some tracks again, and with them their artists and albums."""
    for batch in _batches(touched):
        records = listings.records(db, {*batch, *tags.album_mates(db, batch)})
        credited = credits(records)
        listings.save(db, (_listing(record, credited[record.track]) for record in records))
        ways = {r.track: _artist_way(r, credited[r.track]) for r in records if not r.missing}
        groups.file_under(db, views.ARTIST, ways)


def _place_by_folder(db: Database, touched: Collection[int]) -> None:
    own = folders.holding(db, touched)
    paths = {folder.path for folder in own.values()}
    known = folders.by_paths(db, {above for path in paths for above in ancestors(path)})
    ways = {path: _folder_way(path, known) for path in paths}
    groups.file_under(
        db, views.FOLDERS, {track: ways[folder.path] for track, folder in own.items()}
    )


def _place_by_mood(db: Database, home: Home, touched: Collection[int]) -> None:
    """Give some tracks their moods, along with those that follow a correction of one of them."""
    corrections = MoodCorrections(db, home)
    changed = set()
    for batch in _batches({*touched, *corrections.followers(touched)}):
        records = listings.records(db, batch)
        felt = corrections.moods(records)
        before = listings.moods(db, batch)
        changed |= {track for track, mood in felt.items() if before[track] not in (None, mood.name)}
        listings.set_moods(db, {track: felt.get(track) for track in before})
        ways = {r.track: moods.way(felt.get(r.track)) for r in records if not r.missing}
        groups.file_under(db, views.MOOD, ways)
    for lesson in lessons.unexplained(db, views.MOOD):
        lessons.explain(db, lesson.id, effects.followed(len(changed - set(lesson.tracks))))


def _batches(tracks: Collection[int]) -> list[list[int]]:
    ordered = sorted(tracks)
    return [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]


def _listing(record: Record, credit: Credit) -> Listing:
    tags = record.tags
    stem = os.path.splitext(os.path.basename(record.path))[0]
    folder = words(os.path.basename(record.folder))
    order = (
        name_key(credit.artist),
        fold(credit.album or ""),
        natural(str(tags.disc or (folder if DISC.fullmatch(folder) else 1))),
        f"{tags.number or 0:03}",
        natural(fold(stem))[:24],
    )
    return Listing(
        track_id=record.track,
        artist_id=credit.artist_id,
        album_id=credit.album_id,
        compilation=credit.compilation,
        duration=record.duration or tags.duration,
        bpm=(tags.bpm or record.bpm) if record.described else None,
        key=(tags.key or record.key) if record.described else None,
        year=tags.year,
        words=fold(" ".join(record.words)),
        genres=fold(" ".join(tags.genres)),
        title=fold(tags.title or stem),
        artist=fold("; ".join(dict.fromkeys(filter(None, (*tags.artists, tags.album_artist))))),
        album=fold(tags.album or ""),
        path=fold(os.path.splitext(record.path)[0]),
        sort_key="\t".join(order),
    )


def _artist_way(record: Record, credit: Credit) -> list[Step]:
    artist = name_key(credit.artist)
    way = [Step(artist, credit.artist, artist)]
    if credit.album:
        album = fold(credit.album)
        way.append(Step(album, credit.album, f"{record.tags.year or 9999} {natural(album)}"))
    return way


def _folder_way(path: str, known: Mapping[str, Folder]) -> list[Step]:
    way: list[Step] = []
    for folder in (known[above] for above in ancestors(path)):
        if os.path.isabs(folder.path) and not way and folder.chosen_role != "inbox":
            continue  # on the way to an inbox outside the root
        name = legible(os.path.basename(folder.path))
        taste = folder.id if folder.role == "taste" else None
        way.append(Step(str(folder.id), name, natural(fold(name)), taste, folder.path))
    return way
