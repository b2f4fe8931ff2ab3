"""Merging a backup into a library. Merging the same backup again changes nothing.

The backup's database is attached under the name `backup`. Temporary tables such as `track_of` and
`folder_of` map each id in the backup (`old`) to the id in the library (`new`).
"""

import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from . import facts
from .database import Database
from .derived import views
from .scanned import files
from .user_data import lessons, player_state, server_plays
from .user_data.lesson_kinds import RELATION_KINDS

_FIRST_SEEN = "coalesce(first_seen_at, added_at)"


@dataclass(frozen=True, slots=True)
class Restored:
    """The counts that a restore reports. The fields are keys of the JSON output.

    `tracks` is the number of the backup's tracks. `absent` of them were not found, and are stored
    as missing until a file with their sound appears. `lessons` and `plays` count what was added.
    """

    tracks: int
    absent: int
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
    """Merge a backup into the library in one transaction.

    `tracks` maps ids in the backup to ids in the library. A track that is not in it is added as a
    missing track. `folders` maps the id of every folder in the backup to its path in the library.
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
            _merge_queue(db)
            lesson_count, plays = _merge_lessons(db), _merge_evidence(db)
            restored = db.column("SELECT DISTINCT new FROM track_of")
            files.touch(db, restored)
            facts.mark_changed(db, "lesson_tick")
            return Restored(len(restored), absent, lesson_count, plays)
    finally:
        db.execute("DETACH backup")


def _copy_rows(
    db: Database, table: str, condition: str, *parameters: object, **replaced: str
) -> int:
    """Copy the rows that meet a condition from the backup's table to the library's.

    `replaced` gives an SQL expression to use for a column instead of its value. Rows that the
    library has already are skipped. Return how many were copied.
    """
    columns = db.columns(table)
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
    """Return an SQL expression that translates an id in a backup's row to the library's id.

    `name` is the kind of id, such as "track". `column` holds it, and defaults to `track_id` for
    that kind.
    """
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
           WHERE new = ours.id AND ours.chosen_role ISNULL"""
    )
    _copy_rows(db, "mount_points", "true")


def _merge_tracks(db: Database, matched: Mapping[int, int], now: float) -> int:
    """Map the matched tracks and add the others as missing. Return how many were added.

    A track keeps the earlier of the two dates on which it was first seen.
    """
    db.executemany(
        "INSERT INTO track_of SELECT ?, id FROM main.tracks WHERE id = ?", matched.items()
    )
    absent = db.column("SELECT id FROM backup.tracks WHERE id NOT IN (SELECT old FROM track_of)")
    for old in absent:
        new = _copy_row(
            db, "tracks", old,
            id="CASE WHEN id NOT IN (SELECT id FROM main.tracks) THEN id END",
            folder_id=_mapped("folder"), inode="0", ctime="0", added_at="0", written_at="0",
            missing_at=repr(now), probed="0", touched="0", first_seen_at=_FIRST_SEEN,
        )  # fmt: skip
        db.execute("INSERT INTO track_of VALUES (?, ?)", (old, new))
    db.execute(
        f"""UPDATE main.tracks SET first_seen_at = earliest FROM (
                SELECT new, min({_FIRST_SEEN}) AS earliest
                FROM backup.tracks JOIN track_of ON old = id GROUP BY new)
            WHERE id = new AND earliest < {_FIRST_SEEN}"""
    )
    _copy_rows(db, "tags", "true", track_id=_mapped("track"))
    _copy_rows(db, "fingerprints", "true")
    # Restore the mark of an unconfirmed filing, unless the library still has the track in its
    # journal. In that case the library's mark is the more recent one.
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
    existing = {view.name.casefold(): view.id for view in views.every(db)}
    rows = db.execute("SELECT id, name, method, facets, albums FROM backup.views").fetchall()
    for old, name, *setup in rows:
        new = existing.get(name.casefold()) or views.add(db, name, "default", (), True)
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


def _merge_queue(db: Database) -> None:
    """Give the library the backup's queue of tracks to play, unless it has one."""
    sql = """SELECT new FROM backup.player, json_each(player.value) AS entry
             JOIN track_of ON old = entry.value WHERE name = 'queue' ORDER BY entry.key"""
    if not player_state.get(db, "queue") and (tracks := db.column(sql)):
        player_state.save(db, "queue", tracks)
        player_state.save(db, "unshuffled", None)


def _merge_evidence(db: Database) -> int:
    """Copy plays, playlists, stars, artist facts and choices. Return how many plays were new."""
    _copy_rows(db, "playlist_tracks", "true", track_id=_mapped("track"))
    _copy_rows(db, "ratings", "true", track_id=_mapped("track"))
    _copy_rows(db, "saved_playlists", "true", tick="-1")
    _copy_rows(db, "saved_playlist_tracks", "true", track_id=_mapped("track"))
    _copy_rows(db, "crate_tracks", "true", track_id=_mapped("track"))
    _copy_rows(db, "mpd_playlists", "true")
    _copy_rows(db, "artist_facts", "true")
    _copy_rows(db, "choices", "true")
    _copy_rows(db, "saved_searches", "true", id="NULL")
    _copy_rows(db, "subsonic_playlists", "id NOTNULL")
    _copy_rows(db, "subsonic_songs", "true")
    # A server's plays are stored from its totals, so a track that has some has the backup's too.
    counted_already = f"""{server_plays.FROM_SERVER}
        AND {_mapped("track")} IN (SELECT track_id FROM main.server_plays)"""
    added = _copy_rows(db, "plays", f"NOT ({counted_already})", track_id=_mapped("track"))
    _copy_rows(db, "server_plays", f"NOT ({counted_already})", track_id=_mapped("track"))
    return max(0, added - server_plays.merge_with_history(db))


@dataclass(frozen=True, slots=True)
class _StoredLesson:
    """A lesson of the library or of the backup, with what is needed to match the two."""

    id: int
    key: tuple[object, ...]  # equal for a lesson and its copy in a backup
    is_relation: bool  # two of these are the same lesson only if their tracks are the same
    tracks: tuple[int, ...]  # by their ids in the library


def _stored_lessons(db: Database, schema: str) -> list[_StoredLesson]:
    """Return all lessons, retracted ones included, of the schema "main" or "backup"."""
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
    return [_StoredLesson(r[0], r[1:], r[1] in RELATION_KINDS, tuple(tracks[r[0]])) for r in rows]


def _match_lessons(db: Database) -> None:
    """Map each of the backup's lessons to the library's copy of it, which is made if need be."""

    def identity(lesson: _StoredLesson) -> tuple[object, ...]:
        return lesson.key, lesson.is_relation and lesson.tracks

    existing = defaultdict(list)
    for lesson in _stored_lessons(db, "main"):
        existing[identity(lesson)].append(lesson)
    for lesson in _stored_lessons(db, "backup"):
        # The moves that one scan finds have one time, and are told apart by their tracks.
        candidates, tracks = existing[identity(lesson)], set(lesson.tracks)
        same = max(candidates, key=lambda c: len(tracks.intersection(c.tracks)), default=None)
        if same and (not same.tracks or tracks.intersection(same.tracks) or len(candidates) == 1):
            candidates.remove(same)
            new = same.id
        else:
            references = {f"{name}_id": _mapped(name) for name in ("view", "folder", "filing")}
            new = _copy_row(db, "lessons", lesson.id, **references)
        db.execute("INSERT INTO lesson_of VALUES (?, ?)", (lesson.id, new))


def _merge_lessons(db: Database) -> int:
    """Restore the lessons that were lost or forgotten, and the lost tracks of the other lessons.

    A lesson that a later one has superseded stays superseded. Return how many lessons came back
    into force.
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
    # Forgetting a lesson brought the lessons that it had superseded back into force. Restoring it
    # must supersede them again.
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
