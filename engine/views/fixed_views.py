"""Updating the views that are not learned (artist, mood and folders), and the track listings."""

import os
from collections.abc import Collection, Mapping

from ...conventions.spelling import fold, name_key, natural_sort_key, valid_unicode
from ...storage import facts
from ...storage.database import Database
from ...storage.derived import groups, listings, views
from ...storage.derived.groups import GroupLevel
from ...storage.derived.listings import Listing, TrackRecord
from ...storage.scanned import folders, tags
from ...storage.scanned.folders import Folder
from ...storage.user_data import effects, lessons
from ...storage.user_data.effects import Effect
from ..catalog import DISC_FOLDER, Credit, credit_tracks, folded_words
from ..groups import mood_levels
from ..paths import ancestors
from ..state_dirs import StateDirs
from .mood_corrections import MoodCorrections
from .tempo_ranges import update_tempos

# Tracks are handled this many at a time, which limits the memory that a first scan needs.
BATCH_TRACKS = 5000


def update_fixed_view(
    db: Database, state_dirs: StateDirs, view: int, changed_tracks: Collection[int]
) -> None:
    """Regroup the changed tracks in the artist, mood or folders view, and delete empty groups."""
    if view == views.ARTIST:
        _update_artist_view(db, changed_tracks)
    elif view == views.MOOD:
        _update_mood_view(db, state_dirs, changed_tracks)
    else:
        _update_folder_view(db, changed_tracks)
    groups.prune(db, view)


def spread_mood_corrections(db: Database, state_dirs: StateDirs) -> None:
    """Apply the corrected moods to similar tracks, which cannot be found without a model."""
    if corrected := lessons.ever_corrected_moods(db):
        update_fixed_view(db, state_dirs, views.MOOD, corrected)
        views.set_updated(db, views.MOOD, facts.count(db, "tick"))


def _update_artist_view(db: Database, changed_tracks: Collection[int]) -> None:
    """Rebuild the listings of the changed tracks, and group them by artist and album.

    The other tracks of their albums are included, since an album's artist depends on all of them.
    """
    relisted: list[int] = []
    for batch in _batches(changed_tracks):
        records = listings.records(db, {*batch, *tags.with_same_album_title(db, batch)})
        credited = credit_tracks(records)
        listings.save(db, (_listing(record, credited[record.track]) for record in records))
        levels = {r.track: _artist_levels(r, credited[r.track]) for r in records if not r.missing}
        groups.assign_by_levels(db, views.ARTIST, levels)
        relisted += credited
    update_tempos(db, relisted)


def _update_folder_view(db: Database, changed_tracks: Collection[int]) -> None:
    folder_by_track = folders.of_tracks(db, changed_tracks)
    paths = {folder.path for folder in folder_by_track.values()}
    folder_by_path = folders.by_paths(db, {above for path in paths for above in ancestors(path)})
    levels = {path: _folder_levels(path, folder_by_path) for path in paths}
    groups.assign_by_levels(
        db, views.FOLDERS, {track: levels[folder.path] for track, folder in folder_by_track.items()}
    )


def _update_mood_view(db: Database, state_dirs: StateDirs, changed_tracks: Collection[int]) -> None:
    """Recompute the moods of the changed tracks, and of those that their corrections affect.

    Each new mood lesson is given, as its effect, the number of other tracks whose mood changed.
    """
    corrections = MoodCorrections(db, state_dirs)
    with_new_mood = set()
    for batch in _batches({*changed_tracks, *corrections.affected_by(changed_tracks)}):
        records = listings.records(db, batch)
        moods = corrections.moods(records)
        before = listings.moods(db, batch)
        with_new_mood |= {
            track for track, mood in moods.items() if before[track] not in (None, mood.name)
        }
        listings.set_moods(db, {track: moods.get(track) for track in before})
        levels = {r.track: mood_levels(moods.get(r.track)) for r in records if not r.missing}
        groups.assign_by_levels(db, views.MOOD, levels)
    for lesson in lessons.without_effect(db, views.MOOD):
        effects.save(db, lesson.id, Effect(followers=len(with_new_mood - set(lesson.tracks))))


def _batches(tracks: Collection[int]) -> list[list[int]]:
    ordered = sorted(tracks)
    return [ordered[start : start + BATCH_TRACKS] for start in range(0, len(ordered), BATCH_TRACKS)]


def _listing(record: TrackRecord, credit: Credit) -> Listing:
    """Return a track's row for searching and sorting. A tagged tempo or key beats an estimate."""
    tags = record.tags
    stem = os.path.splitext(os.path.basename(record.path))[0]
    folder = folded_words(os.path.basename(record.folder))
    artists = (*tags.artists, tags.album_artist, *tags.album_artists)
    order = (
        name_key(credit.artist),
        fold(credit.album or ""),
        natural_sort_key(str(tags.disc or (folder if DISC_FOLDER.fullmatch(folder) else 1))),
        f"{tags.number or 0:03}",
        natural_sort_key(fold(stem))[:24],
    )
    duration = record.duration or tags.duration
    return Listing(
        track_id=record.track,
        artist_id=credit.artist_id,
        album_id=credit.album_id,
        compilation=credit.compilation,
        duration=duration,
        bpm=(tags.bpm or record.bpm) if record.has_features else None,
        key=(tags.key or record.key) if record.has_features else None,
        year=tags.year,
        words=fold(" ".join(record.words)),
        genres=fold(" ".join(tags.genres)),
        title=fold(tags.title or stem),
        artist=fold("; ".join(dict.fromkeys(filter(None, artists)))),
        album=fold(tags.album or ""),
        path=fold(os.path.splitext(record.path)[0]),
        sort_key="\t".join(order),
        word_scores=record.word_scores,
        added=record.added,
        suffix=record.suffix,
        lossless=None if duration is None else tags.lossless,
    )


def _artist_levels(record: TrackRecord, credit: Credit) -> list[GroupLevel]:
    """Return a track's groups in the artist view: its artist, then its album if it has one."""
    artist = name_key(credit.artist)
    levels = [GroupLevel(artist, credit.artist, artist)]
    if credit.album:
        album = fold(credit.album)
        levels.append(
            GroupLevel(album, credit.album, f"{record.tags.year or 9999} {natural_sort_key(album)}")
        )
    return levels


def _folder_levels(path: str, folder_by_path: Mapping[str, Folder]) -> list[GroupLevel]:
    """Return the groups of the folders view that lead down to the folder at `path`."""
    levels: list[GroupLevel] = []
    for folder in (folder_by_path[above] for above in ancestors(path)):
        if os.path.isabs(folder.path) and not levels and folder.chosen_role != "inbox":
            continue  # the folders above an inbox outside the root are not shown
        name = valid_unicode(os.path.basename(folder.path))
        taste = folder.id if folder.role == "taste" else None
        levels.append(
            GroupLevel(str(folder.id), name, natural_sort_key(fold(name)), taste, folder.path)
        )
    return levels
