"""What was heard in each sound, and the queue of files that are still to be read or heard."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from .. import facts
from ..database import IN_LIST, Database, listed


@dataclass(frozen=True, slots=True)
class Feature:
    facet: str
    version: int
    vector: bytes


@dataclass(frozen=True, slots=True)
class Analysis:
    """A track that is silent or too short has a duration, and nothing else."""

    recipe: str
    duration: float
    bpm: float | None
    key: str | None
    valence: float | None
    arousal: float | None
    words: tuple[str, ...]
    highlight: float
    features: tuple[Feature, ...]


def save(db: Database, sound: bytes, analysis: Analysis) -> list[int]:
    """Store an analysis, keeping the families that are current. Return the tracks that have it."""
    a = analysis
    columns = "recipe, described, duration, bpm, key, valence, arousal, words, highlight"
    values = (a.recipe, bool(a.features), a.duration, a.bpm, a.key, a.valence, a.arousal)
    db.execute(
        f"""INSERT INTO analyses (sound, {columns}) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
            ON CONFLICT (sound) DO UPDATE
            SET ({columns}) = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)""",
        (sound, *values, listed(a.words), a.highlight),
    )
    analysis_id = db.value("SELECT id FROM analyses WHERE sound = ?", (sound,))
    db.executemany(
        """INSERT INTO features VALUES (?1, ?2, ?3, ?4)
           ON CONFLICT (analysis_id, family) DO UPDATE
           SET version = ?3, vector = ?4 WHERE version != ?3""",
        [(analysis_id, f.facet, f.version, f.vector) for f in a.features],
    )
    facts.advance(db, "analyses_run")
    db.execute(
        """UPDATE tracks SET analysis_id = ?1, error = NULL,
                             recording = CASE WHEN ?2 THEN coalesce(recording, ?1) END
           WHERE sound = ?3""",
        (analysis_id, bool(a.features), sound),
    )
    return db.column("SELECT id FROM tracks WHERE sound = ?", (sound,))


def set_sound(db: Database, track: int, sound: bytes) -> None:
    """Record a track's sound. If that is new to it, so is its analysis, which may exist already."""
    db.execute(
        """UPDATE tracks SET sound = ?2, error = NULL, (analysis_id, recording) = (
               SELECT id, CASE WHEN described THEN coalesce(
                   (SELECT recording FROM tracks WHERE analysis_id = analyses.id), id) END
               FROM analyses WHERE sound = ?2)
           WHERE id = ?1 AND sound IS NOT ?2""",
        (track, sound),
    )
    db.execute("UPDATE tracks SET probed = 1 WHERE id = ?", (track,))


def fail(db: Database, track: int, reason: str, *, for_this_sound: bool) -> None:
    """Record a failure, which holds until the sound changes, or else until the file does."""
    db.execute(
        """UPDATE tracks SET error = ?, probed = 1, analysis_id = NULL, recording = NULL,
                             sound = CASE WHEN ? THEN sound END WHERE id = ?""",
        (reason, for_this_sound, track),
    )


def retry_failed(db: Database, reason: str = "") -> None:
    """Queue the failed tracks again, or those whose error begins with a reason."""
    db.execute(
        """UPDATE tracks SET error = NULL, probed = 0, sound = NULL
           WHERE state = 'failed' AND instr(error, ?) = 1""",
        (reason,),
    )


def to_probe(db: Database, skip: Iterable[int], limit: int) -> list[int]:
    """Return tracks whose file changed since it was read: new files first, latest first."""
    skipped = listed(skip)
    found: list[int] = []
    for state in ("pending", "failed", "analysed"):
        found += db.column(
            f"""SELECT id FROM tracks WHERE state = ? AND probed = 0 AND id NOT {IN_LIST}
                ORDER BY written_at DESC LIMIT ?""",
            (state, skipped, limit - len(found)),
        )
    return found


def to_analyse(
    db: Database, skip: Iterable[int], limit: int, *, recipe: str, settled_by: float
) -> list[int]:
    """Return tracks without an analysis, latest first, and then those with an outdated one."""
    skipped = listed(skip)
    found = db.column(
        f"""SELECT id FROM tracks WHERE state = 'pending' AND probed = 1 AND written_at <= ?
            AND id NOT {IN_LIST} ORDER BY written_at DESC LIMIT ?""",
        (settled_by, skipped, limit),
    )
    return found + db.column(
        f"""SELECT tracks.id FROM analyses CROSS JOIN tracks ON analysis_id = analyses.id
            WHERE (recipe < ?1 OR recipe > ?1) AND state = 'analysed' AND probed = 1
            AND tracks.id NOT {IN_LIST} LIMIT ?""",
        (recipe, skipped, limit - len(found)),
    )


def any_pending(db: Database, skip: Iterable[int]) -> bool:
    sql = f"SELECT 1 FROM tracks WHERE state = 'pending' AND id NOT {IN_LIST}"
    return db.value(sql, (listed(skip),)) is not None


def set_recordings(db: Database, recordings: Mapping[int, int]) -> None:
    """Record which recording each of these tracks is a copy of."""
    db.executemany(
        "UPDATE tracks SET recording = ?2 WHERE id = ?1 AND recording IS NOT NULL",
        recordings.items(),
    )


def copies(db: Database) -> list[list[int]]:
    """Return each set of present tracks that are one recording."""
    sets = db.column(
        """SELECT group_concat(id) FROM tracks WHERE state = 'analysed'
           GROUP BY coalesce(recording, -analysis_id) HAVING count(*) > 1"""
    )
    return [[int(track) for track in ids.split(",")] for ids in sets]


def recordings(db: Database, ids: Iterable[int]) -> dict[int, int]:
    """Return the recording of each of these tracks that is present and described."""
    sql = f"""SELECT id, recording FROM tracks
              WHERE id {IN_LIST} AND +recording IS NOT NULL AND missing_at IS NULL"""
    return dict(db.execute(sql, (listed(ids),)))


def copies_of(db: Database, ids: Iterable[int]) -> list[int]:
    """Return these tracks and every other copy of their recordings."""
    return db.column(
        f"""SELECT id FROM tracks WHERE recording IN
            (SELECT recording FROM tracks WHERE id {IN_LIST})""",
        (listed(ids),),
    )
