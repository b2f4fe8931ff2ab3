"""Changing which file a track refers to, and finding other tracks that may hold its recording."""

from collections.abc import Iterable

from ..database import IN_LIST, Database, to_json_list
from ..user_data import history
from .files import PART_COLUMNS, TrackFile, by_ids, delete, join_path, mark_missing, touch

# The columns that describe a track's file, and so change when the track gets another file.
_FILE_COLUMNS = f"""folder_id, name, inode, size, mtime, ctime, written_at, missing_at, probed,
                   sound, error, analysis_id, recording, sheet_error, {PART_COLUMNS}"""


def with_related_tracks(db: Database, ids: Iterable[int]) -> list[TrackFile]:
    """Return these tracks, and all that may hold the same recording as one of them.

    Those have the same sound, the same recording, the same artist and title, or the same path apart
    from the extension.
    """
    related = db.column(
        f"""WITH given AS (SELECT * FROM tracks WHERE id {IN_LIST})
            SELECT id FROM given
            UNION SELECT other.id FROM given JOIN tracks AS other USING (sound)
            UNION SELECT other.id FROM given JOIN tracks AS other USING (recording)
            UNION SELECT other.track_id FROM given JOIN tags ON tags.track_id = given.id
                  JOIN tags AS other USING (song_key)
            UNION SELECT other.id FROM (
                      SELECT folder_id, rtrim(name, replace(name, '.', '')) AS stem FROM given
                  ) JOIN tracks AS other USING (folder_id)
                  WHERE other.name > CAST(stem AS BLOB)
                    AND other.name < CAST(stem || x'7f' AS BLOB)""",
        (to_json_list(ids),),
    )
    return by_ids(db, related)


def later_of_same_length(
    db: Database, ids: Iterable[int], seconds: float, share: float
) -> list[int]:
    """Return the present tracks that are about as long as one of these, and newer than the oldest.

    Their durations differ by at most so many `seconds`, or by that `share` if that is more.
    """
    known = by_ids(db, ids)
    oldest = min((track.added_at for track in known), default=0.0)
    # Overlapping ranges are joined, so that no track is read twice.
    ranges: list[tuple[float, float]] = []
    for duration in sorted(track.duration for track in known if track.duration):
        slack = max(seconds, share * duration)
        overlaps = ranges and duration - slack <= ranges[-1][1]
        ranges.append((ranges.pop()[0] if overlaps else duration - slack, duration + slack))
    sql = """SELECT tracks.id FROM analyses CROSS JOIN tracks ON analysis_id = analyses.id
             WHERE duration BETWEEN ? AND ? AND added_at > ? AND missing_at IS NULL"""
    return [track for low, high in ranges for track in db.column(sql, (low, high, oldest))]


def missing_since(db: Database, time: float) -> list[int]:
    """Return the ids of the tracks that went missing at or after a Unix time."""
    return db.column("SELECT id FROM tracks WHERE state = 'missing' AND missing_at >= ?", (time,))


def any_newly_missing(db: Database) -> bool:
    return db.value("SELECT 1 FROM newly_missing") is not None


def take_newly_missing(db: Database) -> list[int]:
    """Return the tracks that went missing since the last call and are still missing."""
    ids = db.column(
        "SELECT id FROM newly_missing CROSS JOIN tracks ON id = track_id WHERE missing_at NOTNULL"
    )
    db.execute("DELETE FROM newly_missing")
    return ids


def detach(db: Database, track: int, now: float) -> int:
    """Mark a track as missing, add a new track for its file, and return the new track's id."""
    new = add_for_same_file(db, track, now)
    release_file(db, track, now)
    touch(db, [new])
    return new


def add_for_same_file(db: Database, track: int, added_at: float) -> int:
    """Add a pending track with the file of another track, and return its id."""
    columns = f"folder_id, name, inode, size, mtime, ctime, written_at, touched, {PART_COLUMNS}"
    return db.insert(
        f"INSERT INTO tracks ({columns}, added_at) SELECT {columns}, ? FROM tracks WHERE id = ?",
        (added_at, track),
    )


def release_file(db: Database, track: int, now: float) -> None:
    """Mark a track as missing although its file is there, since other tracks have that file."""
    # The stat is cleared, so that no scan matches the file with the old track again.
    db.execute("UPDATE tracks SET inode = 0, size = 0, mtime = 0 WHERE id = ?", (track,))
    mark_missing(db, [track], now)
    touch(db, [track])


def absorb(db: Database, track: int, other: int) -> None:
    """Give a missing track the file and the history of another track, which is then deleted."""
    db.execute(
        f"""UPDATE tracks
            SET ({_FILE_COLUMNS}) = (SELECT {_FILE_COLUMNS} FROM tracks WHERE id = ?2),
                guessed = max(guessed, (SELECT guessed FROM tracks WHERE id = ?2))
            WHERE id = ?1""",
        (track, other),
    )
    db.execute("UPDATE OR REPLACE tags SET track_id = ? WHERE track_id = ?", (track, other))
    history.transfer(db, from_track=other, to_track=track)
    delete(db, [other])
    touch(db, [track])


def absorb_provisionally(db: Database, track: int, other: int) -> None:
    """Do the same as `absorb`, but remember the track's missing file in case it comes back.

    `return_to_former_files` then reverses the change.
    """
    db.execute(
        """INSERT OR REPLACE INTO former_files
           SELECT id, folder_id, name, sound FROM tracks WHERE id = ? AND sound NOTNULL""",
        (track,),
    )
    absorb(db, track, other)


def any_former_file(db: Database) -> bool:
    return db.value("SELECT 1 FROM former_files") is not None


def former_paths(db: Database, ids: Iterable[int]) -> dict[int, str]:
    """Return the path that `absorb_provisionally` remembered for each of these tracks, if any."""
    sql = f"""SELECT track_id, path, name FROM former_files JOIN folders ON id = folder_id
              WHERE track_id {IN_LIST}"""
    rows = db.execute(sql, (to_json_list(ids),))
    return {track: join_path(folder, name) for track, folder, name in rows}


def return_to_former_files(db: Database, new: Iterable[int], now: float) -> set[int]:
    """Give tracks their former files back, if any of the `new` tracks has such a file.

    A former file is one that `absorb_provisionally` remembered, and must have the same path and
    sound. The copy that the track used in the meantime becomes a separate track again. Return the
    ids of the new tracks that were absorbed and so deleted.
    """
    returned = db.execute(
        f"""SELECT track_id, new.id FROM tracks AS new
            CROSS JOIN former_files USING (sound, folder_id, name)
            WHERE new.id {IN_LIST} AND new.id != track_id GROUP BY new.id""",
        (to_json_list(new),),
    ).fetchall()
    for track, new_track in returned:
        db.execute("DELETE FROM former_files WHERE track_id = ?", (track,))
        leave_copy(db, track, new_track, now)
    return {new_track for _, new_track in returned}


def leave_copy(db: Database, track: int, other: int, now: float) -> None:
    """Let a track absorb another, and add a track for the copy that it has used so far."""
    columns = f"{_FILE_COLUMNS}, guessed, touched"
    copy = db.insert(
        f"INSERT INTO tracks ({columns}, added_at) SELECT {columns}, ? FROM tracks WHERE id = ?",
        (now, track),
    )
    db.execute("UPDATE tags SET track_id = ? WHERE track_id = ?", (copy, track))
    db.execute("UPDATE tracks SET guessed = 0 WHERE id = ?", (track,))
    history.transfer_copy_lesson(db, from_track=track, to_track=copy)
    absorb(db, track, other)
    touch(db, [copy])
