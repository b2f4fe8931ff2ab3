-- What the user chose for this library alone, such as whether filing moves or copies.
CREATE TABLE choices (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Lessons and filings share one order. It follows the clock, but never runs backwards.
ALTER TABLE lessons ADD COLUMN sequence REAL NOT NULL DEFAULT 0;
ALTER TABLE filings ADD COLUMN sequence REAL NOT NULL DEFAULT 0;
UPDATE lessons SET sequence = at;
UPDATE filings SET sequence = latest
FROM (SELECT id AS filing, max(at) OVER (ORDER BY id) AS latest FROM filings) WHERE filing = id;
CREATE INDEX lessons_in_sequence ON lessons (sequence);
CREATE INDEX filings_in_sequence ON filings (sequence);

ALTER TABLE filings ADD COLUMN cancelled INTEGER NOT NULL DEFAULT 0;

-- `journal.Transfer` explains these columns.
ALTER TABLE journal ADD COLUMN kind TEXT NOT NULL DEFAULT 'file';
ALTER TABLE journal ADD COLUMN batch INTEGER;
ALTER TABLE journal ADD COLUMN identity BLOB;
ALTER TABLE journal ADD COLUMN old_folders INTEGER NOT NULL DEFAULT 0;
ALTER TABLE journal ADD COLUMN found BLOB;
ALTER TABLE journal ADD COLUMN given_up INTEGER NOT NULL DEFAULT 0;
ALTER TABLE journal ADD COLUMN was_guessed INTEGER NOT NULL DEFAULT 0;
UPDATE journal SET identity = (SELECT sound FROM tracks WHERE id = track_id);
UPDATE journal SET found = target, error = NULL
WHERE done AND filing_id IN (SELECT id FROM filings WHERE state = 'undoing');
