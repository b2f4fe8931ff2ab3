-- Pairs of sounds that may be one recording. See `comparisons.py`.
CREATE TABLE comparisons (
    first    INTEGER NOT NULL REFERENCES analyses ON DELETE CASCADE,
    second   INTEGER NOT NULL REFERENCES analyses ON DELETE CASCADE,
    same     INTEGER NOT NULL,               -- the fingerprints' verdict, until they are decoded
    decoded  INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (first, second)
) WITHOUT ROWID;
CREATE INDEX comparisons_by_second ON comparisons (second);

CREATE TABLE bandwidths (
    analysis_id INTEGER PRIMARY KEY REFERENCES analyses ON DELETE CASCADE,
    hertz       INTEGER NOT NULL
);

-- The journal of copies that were sent to the trash. `trash_journal.Entry` explains the columns.
CREATE TABLE trash_journal (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    sequence   REAL NOT NULL,
    state      TEXT NOT NULL,
    track_id   INTEGER NOT NULL,             -- the track is deleted, and an undo reuses its id
    path       BLOB NOT NULL,
    kept_id    INTEGER NOT NULL,
    trash_path BLOB,
    identity   BLOB,
    error      BLOB,
    saved      TEXT                          -- JSON; see `merged_tracks.py`
);
CREATE INDEX trash_journal_by_state ON trash_journal (state);
CREATE INDEX trash_journal_in_sequence ON trash_journal (sequence);
