"""Merging a backup into a library. Merging the same backup again changes nothing.

The backup is attached as `backup`. Each temporary table `…_of` maps its ids to the library's.
"""

import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from . import facts
from .database import Database
from .derived import views
from .scanned import files
from .user_data import lessons

# The kinds of lesson that relate a few tracks to each other, and mean nothing with other tracks.
_RELATIONS = ("closer", "together", "apart", "feedback")


@dataclass(frozen=True, slots=True)
class Restored:
    tracks: int
    absent: int  # not on this disk, and kept as missing until their sound turns up
    lessons: int
    plays: int


def merge(
    db: Database,
    backup: Database,
    *,
    tracks: Mapping[int, int],
    folders: Mapping[int, str],
    now: float,
) -> Restored:
    """Merge a backup, given the library's id of its `tracks` and the path of all its `folders`.

    A track that is not among `tracks` is added as a missing one.
    """
    db.execute("ATTACH CAST(? AS TEXT) AS backup", (os.fsencode(backup.path),))
    try:
        with db.writing():
            for name in ("folder", "track", "view", "lesson", "filing"):
                db.execute(f"DROP TABLE IF EXISTS temp.{name}_of")
                db.execute(f"CREATE TEMP TABLE {name}_of (old INTEGER PRIMARY KEY, new INTEGER)")
            _merge_folders(db, folders)
            absent = _merge_tracks(db, tracks, now)
            _merge_views(db)
            _merge_filings(db)
            taught, plays = _merge_lessons(db), _merge_evidence(db)
            restored = db.column("SELECT DISTINCT new FROM track_of")
            files.touch(db, restored)
            facts.mark(db, "lesson_tick")
            return Restored(len(restored), absent, taught, plays)
    finally:
        db.execute("DETACH backup")


def _copy_rows(
    db: Database, table: str, condition: str, *parameters: object, **replaced: str
) -> int:
    """Copy a table's rows, with an SQL expression for each column that is `replaced`.

    Rows that the library has already are skipped. Return how many were copied.
    """
    columns = db.column("SELECT name FROM pragma_table_info(?)", (table,))
    values = ", ".join(replaced.get(column, column) for column in columns)
    return db.execute(
        f"""INSERT OR IGNORE INTO main.{table} ({", ".join(columns)})
            SELECT {values} FROM backup.{table} AS row WHERE {condition}""",
        parameters,
    ).rowcount


def _copy_row(db: Database, table: str, old: int, **replaced: str) -> int:
    """Copy one row under a new id, and return that id."""
    _copy_rows(db, table, "id = ?", old, **{"id": "NULL", **replaced})
    return int(db.value("SELECT last_insert_rowid()"))


def _mapped(name: str, column: str = "") -> str:
    """Return SQL for the library's id of the folder, track or such that a backup's row names."""
    return f"(SELECT new FROM {name}_of WHERE old = row.{column or f'{name}_id'})"


def _merge_folders(db: Database, paths: Mapping[int, str]) -> None:
    for old, path in paths.items():
        new = db.value("SELECT id FROM main.folders WHERE path = ?", (os.fsencode(path),))
        if new is None:
            new = _copy_row(db, "folders", old, inode="0", taste_id="NULL")
            db.execute("UPDATE main.folders SET path = ? WHERE id = ?", (os.fsencode(path), new))
        db.execute("INSERT INTO folder_of VALUES (?, ?)", (old, new))
    db.execute(
        """UPDATE main.folders AS ours SET chosen_role = theirs.chosen_role
           FROM backup.folders AS theirs JOIN folder_of ON old = theirs.id
           WHERE new = ours.id AND theirs.chosen_role NOTNULL"""
    )
    _copy_rows(db, "mount_points", "true")


def _merge_tracks(db: Database, matched: Mapping[int, int], now: float) -> int:
    db.executemany(
        "INSERT INTO track_of SELECT ?, id FROM main.tracks WHERE id = ?", matched.items()
    )
    absent = db.column("SELECT id FROM backup.tracks WHERE id NOT IN (SELECT old FROM track_of)")
    for old in absent:
        new = _copy_row(
            db, "tracks", old,
            id="CASE WHEN id NOT IN (SELECT id FROM main.tracks) THEN id END",
            folder_id=_mapped("folder"), inode="0", ctime="0", added_at="0", written_at="0",
            missing_at=repr(now), probed="0", touched="0",
        )  # fmt: skip
        db.execute("INSERT INTO track_of VALUES (?, ?)", (old, new))
    _copy_rows(db, "tags", "true", track_id=_mapped("track"))
    _copy_rows(db, "fingerprints", "true")
    # Where the library remembers a track's filing, it also knows whether that was confirmed since.
    db.execute(
        """UPDATE main.tracks SET guessed = 1
           WHERE (id, folder_id) IN (
               SELECT track_of.new, folder_of.new FROM backup.tracks
               JOIN track_of ON track_of.old = id JOIN folder_of ON folder_of.old = folder_id
               WHERE guessed)
           AND NOT EXISTS (SELECT 1 FROM main.journal WHERE track_id = tracks.id)"""
    )
    return len(absent)


def _merge_views(db: Database) -> None:
    ours = {view.name.casefold(): view.id for view in views.every(db)}
    rows = db.execute("SELECT id, name, method, facets, albums FROM backup.views").fetchall()
    for old, name, *setup in rows:
        new = ours.get(name.casefold()) or views.add(db, name, "default", (), True)
        db.execute(
            """UPDATE main.views SET (method, facets, albums, generation) = (?1, ?2, ?3, NULL)
               WHERE id = ?4 AND (method, facets, albums) != (?1, ?2, ?3)""",
            (*setup, new),
        )
        db.execute("INSERT INTO view_of VALUES (?, ?)", (old, new))


def _merge_filings(db: Database) -> None:
    unknown = "state = 'done' AND at NOT IN (SELECT at FROM main.filings)"
    for old in db.column(f"SELECT id FROM backup.filings WHERE {unknown} ORDER BY id"):
        db.execute("INSERT INTO filing_of VALUES (?, ?)", (old, _copy_row(db, "filings", old)))
    copied = "filing_id IN (SELECT old FROM filing_of)"
    _copy_rows(db, "journal", copied, filing_id=_mapped("filing"), track_id=_mapped("track"))
    db.execute(
        """INSERT OR IGNORE INTO filing_of SELECT theirs.id, ours.id
           FROM backup.filings AS theirs JOIN main.filings AS ours USING (at)"""
    )


def _merge_evidence(db: Database) -> int:
    """Return how many plays were new."""
    _copy_rows(db, "playlist_tracks", "true", track_id=_mapped("track"))
    _copy_rows(db, "artist_facts", "true")
    _copy_rows(db, "choices", "true")
    return _copy_rows(db, "plays", "true", track_id=_mapped("track"))


@dataclass(frozen=True, slots=True)
class _StoredLesson:
    id: int
    key: tuple[object, ...]  # equal for a lesson and its copy in a backup
    is_relation: bool
    tracks: tuple[int, ...]  # by their ids in the library


def _stored_lessons(db: Database, schema: str) -> list[_StoredLesson]:
    track, view = "track_id", "view_id"
    if schema == "backup":
        track, view = _mapped("track"), _mapped("view")
    tracks = defaultdict(list)
    sql = f"SELECT lesson_id, {track} FROM {schema}.lesson_tracks AS row ORDER BY 1, position"
    for lesson, track_id in db.execute(sql):
        tracks[lesson].append(track_id)
    rows = db.execute(
        f"SELECT id, kind, source, at, names, value, {view} FROM {schema}.lessons AS row ORDER BY 1"
    )
    return [_StoredLesson(r[0], r[1:], r[1] in _RELATIONS, tuple(tracks[r[0]])) for r in rows]


def _match_lessons(db: Database) -> None:
    """Map each of the backup's lessons to the library's copy of it, which is made if need be."""

    def identity(lesson: _StoredLesson) -> tuple[object, ...]:
        return lesson.key, lesson.is_relation and lesson.tracks

    ours = defaultdict(list)
    for lesson in _stored_lessons(db, "main"):
        ours[identity(lesson)].append(lesson)
    for lesson in _stored_lessons(db, "backup"):
        # The moves that one scan finds have one time, and are told apart by their tracks.
        candidates, tracks = ours[identity(lesson)], set(lesson.tracks)
        same = max(candidates, key=lambda c: len(tracks.intersection(c.tracks)), default=None)
        if same and (not same.tracks or tracks.intersection(same.tracks) or len(candidates) == 1):
            candidates.remove(same)
            new = same.id
        else:
            references = {f"{name}_id": _mapped(name) for name in ("view", "folder", "filing")}
            new = _copy_row(db, "lessons", lesson.id, **references)
        db.execute("INSERT INTO lesson_of VALUES (?, ?)", (lesson.id, new))


def _merge_lessons(db: Database) -> int:
    """Bring back lessons that are lost or forgotten, and lost tracks of those that are not.

    A lesson that a later one has superseded stays so. Return how many came back into force.
    """
    before = _lessons_in_force(db)
    _match_lessons(db)
    db.execute(
        """UPDATE main.lessons SET retracted_at = NULL WHERE retracted_at NOTNULL AND id IN
           (SELECT new FROM backup.lessons JOIN lesson_of ON old = id WHERE retracted_at ISNULL)"""
    )
    lesson, track = _mapped("lesson"), _mapped("track")
    _copy_rows(
        db, "lesson_tracks", f"({lesson}, {track}) NOT IN"
        " (SELECT lesson_id, track_id FROM main.lesson_tracks)",
        lesson_id=lesson, track_id=track,
        came_from="""(SELECT json_group_array(new)
                      FROM json_each(came_from) CROSS JOIN folder_of ON old = value)""",
        superseded_by=_mapped("lesson", "superseded_by"),
    )  # fmt: skip
    # Forgetting a lesson revives what it had superseded, which must now give way again.
    db.execute(
        f"""UPDATE main.lesson_tracks AS ours SET superseded_by = theirs.later FROM (
                SELECT {lesson} AS lesson, {track} AS track,
                       {_mapped("lesson", "superseded_by")} AS later
                FROM backup.lesson_tracks AS row WHERE superseded_by != lesson_id) AS theirs
            WHERE (lesson_id, track_id) = (lesson, track) AND superseded_by ISNULL
            AND (later, track) IN
                (SELECT lesson_id, track_id FROM main.lesson_tracks WHERE superseded_by ISNULL)"""
    )
    return len(_lessons_in_force(db) - before)


def _lessons_in_force(db: Database) -> set[int]:
    return {lesson.id for lesson in lessons.in_force(db)}
