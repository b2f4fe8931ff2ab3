-- The folders that lay on another file system than their parent when they last held music.
CREATE TABLE mount_points (path BLOB PRIMARY KEY) WITHOUT ROWID;

-- A folder's inode is the one that it had when it last held music, or 0 if that is unknown.
-- Format 1 also stored the inode of a mount point without its disk.
UPDATE folders SET inode = 0 WHERE NOT EXISTS (
    SELECT 1 FROM folders AS below JOIN tracks ON tracks.folder_id = below.id
    WHERE (below.path = folders.path OR (below.path > CAST(folders.path || '/' AS BLOB)
                                     AND below.path < CAST(folders.path || '0' AS BLOB)))
      AND missing_at IS NULL
);

-- When all tracks below a mount point went missing at once. `at` equals their `missing_at`.
CREATE TABLE disk_departures (
    path BLOB NOT NULL,
    at   REAL NOT NULL,
    PRIMARY KEY (path, at)
) WITHOUT ROWID;
