"""The pairs of sounds that may be one recording, and what decoding them showed.

A sound is identified by the id of its analysis, so a verdict outlives moves and retagging.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .. import facts
from ..database import IN_LIST, Database, to_json_list


class Pair(NamedTuple):
    """The ids of two analyses, the lower first."""

    first: int
    second: int


_PRESENT = "(SELECT 1 FROM tracks WHERE analysis_id = {} AND missing_at IS NULL)"
_BOTH_PRESENT = f"EXISTS {_PRESENT.format('first')} AND EXISTS {_PRESENT.format('second')}"


def library_state(db: Database) -> int:
    """Return a number that changes when a sound is analysed, goes missing or comes back."""
    present = db.value("SELECT total(analysis_id) FROM tracks WHERE state = 'analysed'")
    return hash((facts.count(db, "analyses_run"), present))


def set_candidates(db: Database, candidates: Mapping[Pair, bool]) -> None:
    """Replace the pairs that are not decoded yet. Each comes with its fingerprints' verdict."""
    db.execute("DELETE FROM comparisons WHERE NOT decoded")
    db.executemany(
        """INSERT OR IGNORE INTO comparisons SELECT a.id, b.id, ?3, 0
           FROM analyses AS a, analyses AS b WHERE a.id = ?1 AND b.id = ?2""",
        ((*pair, same) for pair, same in candidates.items()),
    )


def undecoded(db: Database) -> list[Pair]:
    """Return the pairs of present sounds that have yet to be decoded and compared."""
    sql = f"SELECT first, second FROM comparisons WHERE NOT decoded AND {_BOTH_PRESENT}"
    return list(map(Pair._make, db.execute(sql)))


def matching(db: Database) -> list[Pair]:
    """Return the pairs of sounds that are one recording."""
    return list(map(Pair._make, db.execute("SELECT first, second FROM comparisons WHERE same")))


def save(db: Database, verdicts: Mapping[Pair, bool], bandwidths: Mapping[int, int]) -> None:
    """Store whether decoded pairs are one recording, and bandwidths in Hz by analysis id."""
    db.executemany(
        "UPDATE comparisons SET same = ?3, decoded = 1 WHERE first = ?1 AND second = ?2",
        ((*pair, same) for pair, same in verdicts.items()),
    )
    db.executemany(
        "REPLACE INTO bandwidths SELECT id, ?2 FROM analyses WHERE id = ?1", bandwidths.items()
    )


def bandwidths(db: Database) -> dict[int, int]:
    """Return the bandwidth in Hz of each track whose sound has been measured, by track id."""
    return dict(db.execute("SELECT id, hertz FROM bandwidths JOIN tracks USING (analysis_id)"))


def in_inboxes(db: Database, tracks: Iterable[int]) -> set[int]:
    """Return those of these tracks that lie in an inbox."""
    sql = f"""SELECT tracks.id FROM tracks JOIN folders ON folders.id = folder_id
              WHERE role = 'inbox' AND tracks.id {IN_LIST}"""
    return set(db.column(sql, (to_json_list(tracks),)))


def tracks_by_sound(db: Database) -> dict[int, list[int]]:
    """Return the present tracks of each sound that is in a pair or in several files."""
    rows = db.execute(
        """SELECT analysis_id, group_concat(id) FROM tracks WHERE +state = 'analysed'
           GROUP BY analysis_id HAVING count(*) > 1 OR analysis_id IN
               (SELECT first FROM comparisons UNION SELECT second FROM comparisons)"""
    )
    return {sound: [int(track) for track in ids.split(",")] for sound, ids in rows}


def sounds_by_song(db: Database) -> list[list[int]]:
    """Return each group of present sounds that have the same artist and title, shortest first."""
    rows = db.execute(
        """SELECT DISTINCT song_key, analysis_id FROM tags JOIN tracks ON tracks.id = track_id
           JOIN analyses ON analyses.id = analysis_id
           WHERE missing_at IS NULL AND described AND song_key IN
               (SELECT song_key FROM tags GROUP BY song_key HAVING count(*) > 1)
           ORDER BY analyses.duration"""
    )
    songs: dict[str, list[int]] = {}
    for song, sound in rows:
        songs.setdefault(song, []).append(sound)
    return list(songs.values())


def connected(pairs: Iterable[Pair]) -> list[set[int]]:
    """Return the sets of sounds that the pairs join, directly or through other sounds."""
    set_of: dict[int, set[int]] = {}
    for pair in pairs:
        smaller, larger = sorted((set_of.setdefault(sound, {sound}) for sound in pair), key=len)
        if smaller is not larger:
            larger |= smaller
            set_of.update(dict.fromkeys(smaller, larger))
    return list({id(sounds): sounds for sounds in set_of.values()}.values())


def duplicate_sets(db: Database) -> list[list[int]]:
    """Return the ids of each set of two or more present tracks that hold one recording."""
    tracks = tracks_by_sound(db)
    recordings = connected([*matching(db), *(Pair(sound, sound) for sound in tracks)])
    sets = ([t for sound in sounds for t in tracks.get(sound, ())] for sounds in recordings)
    return [ids for ids in sets if len(ids) > 1]
