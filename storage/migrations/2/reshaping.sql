-- A view's tree as it was before a lesson reshaped it. See `tree_snapshots.py`.
CREATE TABLE tree_snapshots (
    lesson_id INTEGER PRIMARY KEY REFERENCES lessons ON DELETE CASCADE,
    view_id   INTEGER NOT NULL REFERENCES views ON DELETE CASCADE,
    tick      INTEGER NOT NULL,              -- when the lesson was last given or retracted
    tree      BLOB NOT NULL                  -- compressed JSON
);
