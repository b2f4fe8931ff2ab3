-- The folders on which another file system was mounted when they last held music.
CREATE TABLE mount_points (path BLOB PRIMARY KEY) WITHOUT ROWID;
