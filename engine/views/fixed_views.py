"""The listings, and the views that follow from each track alone: artist, mood and folders."""

import os
from collections.abc import Collection, Mapping

from ...conventions.spelling import fold, name_key, natural_sort_key, valid_unicode
from ...storage.database import Database
from ...storage.derived import groups, listings, views
from ...storage.derived.groups import Step
from ...storage.derived.listings import Listing, Record
from ...storage.scanned import folders, tags
from ...storage.scanned.folders import Folder
from ...storage.user_data import lessons
from ...storage.user_data.effects import Effect
from ..catalog import DISC_FOLDER, Credit, credit_tracks, folded_words
from ..groups import mood_path
from ..paths import ancestors
from ..state_dirs import StateDirs
from .mood_corrections import MoodCorrections

# Tracks listed at a time, which bounds the memory of a first scan.
BATCH = 5000


def update_fixed_view(
    db: Database, state_dirs: StateDirs, view: int, touched: Collection[int]
) -> None:
    if view == views.ARTIST:
        _update_artist_view(db, touched)
    elif view == views.MOOD:
        _update_mood_view(db, state_dirs, touched)
    else:
        _update_folder_view(db, touched)
    groups.prune(db, view)


def _update_artist_view(db: Database, touched: Collection[int]) -> None:
    """Derive the listings of some tracks again, and with them their artists and albums."""
    for batch in _batches(touched):
        records = listings.records(db, {*batch, *tags.album_mates(db, batch)})
        credited = credit_tracks(records)
        listings.save(db, (_listing(record, credited[record.track]) for record in records))
        ways = {r.track: _artist_way(r, credited[r.track]) for r in records if not r.missing}
        groups.set_paths(db, views.ARTIST, ways)


def _update_folder_view(db: Database, touched: Collection[int]) -> None:
    own = folders.holding(db, touched)
    paths = {folder.path for folder in own.values()}
    known = folders.by_paths(db, {above for path in paths for above in ancestors(path)})
    ways = {path: _folder_way(path, known) for path in paths}
    groups.set_paths(db, views.FOLDERS, {track: ways[folder.path] for track, folder in own.items()})


def _update_mood_view(db: Database, state_dirs: StateDirs, touched: Collection[int]) -> None:
    """Give some tracks their moods, along with those that follow a correction of one of them."""
    corrections = MoodCorrections(db, state_dirs)
    changed = set()
    for batch in _batches({*touched, *corrections.followers(touched)}):
        records = listings.records(db, batch)
        felt = corrections.moods(records)
        before = listings.moods(db, batch)
        changed |= {track for track, mood in felt.items() if before[track] not in (None, mood.name)}
        listings.set_moods(db, {track: felt.get(track) for track in before})
        ways = {r.track: mood_path(felt.get(r.track)) for r in records if not r.missing}
        groups.set_paths(db, views.MOOD, ways)
    for lesson in lessons.without_effect(db, views.MOOD):
        lessons.set_effect(db, lesson.id, Effect(followers=len(changed - set(lesson.tracks))))


def _batches(tracks: Collection[int]) -> list[list[int]]:
    ordered = sorted(tracks)
    return [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]


def _listing(record: Record, credit: Credit) -> Listing:
    tags = record.tags
    stem = os.path.splitext(os.path.basename(record.path))[0]
    folder = folded_words(os.path.basename(record.folder))
    order = (
        name_key(credit.artist),
        fold(credit.album or ""),
        natural_sort_key(str(tags.disc or (folder if DISC_FOLDER.fullmatch(folder) else 1))),
        f"{tags.number or 0:03}",
        natural_sort_key(fold(stem))[:24],
    )
    return Listing(
        track_id=record.track,
        artist_id=credit.artist_id,
        album_id=credit.album_id,
        compilation=credit.compilation,
        duration=record.duration or tags.duration,
        bpm=(tags.bpm or record.bpm) if record.has_features else None,
        key=(tags.key or record.key) if record.has_features else None,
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
        way.append(
            Step(album, credit.album, f"{record.tags.year or 9999} {natural_sort_key(album)}")
        )
    return way


def _folder_way(path: str, known: Mapping[str, Folder]) -> list[Step]:
    way: list[Step] = []
    for folder in (known[above] for above in ancestors(path)):
        if os.path.isabs(folder.path) and not way and folder.chosen_role != "inbox":
            continue  # on the way to an inbox outside the root
        name = valid_unicode(os.path.basename(folder.path))
        taste = folder.id if folder.role == "taste" else None
        way.append(Step(str(folder.id), name, natural_sort_key(fold(name)), taste, folder.path))
    return way
