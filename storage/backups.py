"""Backups: a database of our own format that holds only what the user gave.

Being one, it passes through the same migrations as a library, and so opens in every later release.
"""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from . import facts, files, views
from .database import Database
from .errors import TunetreeError

_REBUILT = ("suggestions", "members", "listings", "features", "requests", "exports")


@dataclass(frozen=True, slots=True)
class Restored:
    tracks: int
    absent: int  # not on this disk, and kept as missing until their sound turns up
    lessons: int
    plays: int


def write(db: Database, target: Path) -> None:
    if os.path.lexists(target) and not _is_backup(target):
        raise TunetreeError(f"{target} exists and is not a backup; choose another name")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as folder:
        draft = Path(folder, "backup")
        db.copy_to(draft)
        with closing(Database(draft)) as copy:
            with copy.writing():
                copy.execute("UPDATE tracks SET analysis_id = NULL, recording = NULL")
                copy.execute("UPDATE views SET model = NULL, report = '{}'")
                for table in (*_REBUILT, "analyses", "groups", "facts"):
                    copy.execute(f"DELETE FROM {table}")
            copy.execute("PRAGMA journal_mode = DELETE")
            copy.execute("VACUUM")
        draft.replace(target)


def _is_backup(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as other:
            other.execute("SELECT 1 FROM lesson_tracks")
            return not other.execute("SELECT 1 FROM facts").fetchall()
    except sqlite3.Error:
        return False


def check(source: Path) -> None:
    source.stat()
    if not _is_backup(source):
        raise TunetreeError(f"{source} is not a backup; make one with `tunetree backup`")


def restore(db: Database, source: Path, now: float) -> Restored:
    """Merge a backup into a library, matching tracks by sound. Doing so twice changes nothing."""
    with tempfile.TemporaryDirectory(dir=db.path.parent) as folder:
        copy = Path(shutil.copyfile(source, Path(folder, source.name)))
        Database(copy).close()
        db.execute("ATTACH CAST(? AS TEXT) AS old", (os.fsencode(copy),))
        try:
            with db.writing():
                return _merge(db, now)
        finally:
            db.execute("DETACH old")


def _merge(db: Database, now: float) -> Restored:
    for name in ("folder", "track", "view", "lesson", "filing"):
        db.execute(f"DROP TABLE IF EXISTS temp.{name}_of")
        db.execute(f"CREATE TEMP TABLE {name}_of (old INTEGER PRIMARY KEY, new INTEGER UNIQUE)")
    _merge_folders(db)
    absent = _merge_tracks(db, now)
    _merge_views(db)
    _merge_filings(db)
    lessons = _merge_lessons(db)
    plays = db.execute(
        """INSERT OR IGNORE INTO main.plays
           SELECT new, at, listener FROM old.plays JOIN track_of ON old = track_id"""
    ).rowcount
    db.execute(
        """INSERT OR IGNORE INTO main.playlist_tracks
           SELECT new, playlist FROM old.playlist_tracks JOIN track_of ON old = track_id"""
    )
    db.execute("INSERT OR IGNORE INTO main.artist_facts SELECT * FROM old.artist_facts")
    tracks = db.column("SELECT new FROM track_of")
    files.touch(db, tracks)
    facts.mark(db, "lesson_tick")
    return Restored(len(tracks), absent, lessons, plays)


def _merge_folders(db: Database) -> None:
    db.execute(
        """INSERT INTO main.folders (path, mirrors) SELECT path, mirrors FROM old.folders
           WHERE path NOT IN (SELECT path FROM main.folders)"""
    )
    db.execute(
        """INSERT INTO folder_of SELECT theirs.id, ours.id
           FROM old.folders AS theirs JOIN main.folders AS ours USING (path)"""
    )
    db.execute(
        """UPDATE main.folders AS ours SET chosen_role = theirs.chosen_role
           FROM old.folders AS theirs
           WHERE theirs.path = ours.path AND theirs.chosen_role NOTNULL"""
    )


def _merge_tracks(db: Database, now: float) -> int:
    pairs = """INSERT OR IGNORE INTO track_of SELECT theirs.id, ours.id FROM old.tracks AS theirs
               JOIN folder_of ON old = theirs.folder_id JOIN main.tracks AS ours ON """
    same_sound, same_path = (
        "ours.sound = theirs.sound",
        "(ours.folder_id, ours.name) = (new, theirs.name)",
    )
    for condition in (f"{same_sound} AND {same_path}", same_sound, same_path):
        db.execute(pairs + condition)
    absent = db.column("SELECT id FROM old.tracks WHERE id NOT IN (SELECT old FROM track_of)")
    for old in absent:
        new = db.insert(
            """INSERT INTO main.tracks (id, folder_id, name, inode, size, mtime, ctime, added_at,
                                        written_at, missing_at, probed, sound, touched)
               SELECT CASE WHEN id NOT IN (SELECT id FROM main.tracks) THEN id END, new, name, 0,
                      size, mtime, 0, 0, 0, ?, 1, sound, 0
               FROM old.tracks JOIN folder_of ON old = folder_id WHERE id = ?""",
            (now, old),
        )
        db.execute("INSERT INTO track_of VALUES (?, ?)", (old, new))
    columns = ", ".join(db.column("SELECT name FROM pragma_table_info('tags') WHERE NOT pk"))
    db.execute(
        f"""INSERT OR IGNORE INTO main.tags
            SELECT new, {columns} FROM old.tags JOIN track_of ON old = track_id"""
    )
    db.execute(
        """UPDATE main.tracks SET guessed = 1 WHERE id IN
           (SELECT new FROM old.tracks JOIN track_of ON old = id WHERE guessed)"""
    )
    return len(absent)


def _merge_views(db: Database) -> None:
    ours = {view.name.casefold(): view.id for view in views.every(db)}
    rows = db.execute("SELECT id, name, method, facets, albums FROM old.views").fetchall()
    for old, name, *setup in rows:
        new = ours.get(name.casefold()) or views.add(db, name, "default", (), True)
        db.execute(
            """UPDATE main.views SET (method, facets, albums, generation) = (?1, ?2, ?3, NULL)
               WHERE id = ?4 AND (method, facets, albums) != (?1, ?2, ?3)""",
            (*setup, new),
        )
        db.execute("INSERT INTO view_of VALUES (?, ?)", (old, new))


def _merge_filings(db: Database) -> None:
    finished = "state = 'done' AND at NOT IN (SELECT at FROM main.filings)"
    for old in db.column(f"SELECT id FROM old.filings WHERE {finished} ORDER BY id"):
        new = db.insert(
            "INSERT INTO filings SELECT NULL, at, guessed, state FROM old.filings WHERE id = ?",
            (old,),
        )
        db.execute("INSERT INTO filing_of VALUES (?, ?)", (old, new))
    db.execute(
        """INSERT INTO main.journal
           SELECT filing_of.new, position, track_of.new, source, target, copies, new_folders,
                  done, error
           FROM old.journal JOIN filing_of ON filing_of.old = filing_id
           LEFT JOIN track_of ON track_of.old = track_id"""
    )


def _merge_lessons(db: Database) -> int:
    unknown = """NOT EXISTS (SELECT 1 FROM main.lessons AS ours
                             WHERE (ours.until, ours.kind) = (theirs.until, theirs.kind))"""
    wanted = db.column(f"SELECT id FROM old.lessons AS theirs WHERE {unknown} ORDER BY id")
    for old in wanted:
        new = db.insert(
            """INSERT INTO main.lessons
               SELECT NULL, kind, source, (SELECT new FROM view_of WHERE old = view_id), at, until,
                      origin, destination, (SELECT new FROM folder_of WHERE old = folder_id),
                      (SELECT new FROM filing_of WHERE old = filing_id), names, value, effect,
                      overruled, retracted_at FROM old.lessons WHERE id = ?""",
            (old,),
        )
        db.execute("INSERT INTO lesson_of VALUES (?, ?)", (old, new))
    db.execute(
        """INSERT INTO main.lesson_tracks
           SELECT lesson_of.new, position, track_of.new,
                  (SELECT json_group_array(folder_of.new)
                   FROM json_each(came_from) CROSS JOIN folder_of ON folder_of.old = value),
                  CASE WHEN superseded_by NOTNULL THEN coalesce(later.new, lesson_of.new) END
           FROM old.lesson_tracks JOIN lesson_of ON lesson_of.old = lesson_id
           JOIN track_of ON track_of.old = track_id
           LEFT JOIN lesson_of AS later ON later.old = superseded_by"""
    )
    return len(wanted)
