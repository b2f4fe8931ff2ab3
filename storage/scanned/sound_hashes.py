"""Replacing a stored sound hash when the rule that computes it has changed."""

from ..database import Database


def replace(db: Database, old: bytes, new: bytes) -> None:
    """Make everything that is stored for the hash `old` belong to `new`, which has the same audio.

    Where `new` has an analysis already, that one stays in use for new files.
    """
    if db.value("SELECT 1 FROM tracks WHERE sound = ?", (old,)):
        for table in ("tracks", "analyses", "fingerprints", "former_files"):
            db.execute(f"UPDATE OR IGNORE {table} SET sound = ? WHERE sound = ?", (new, old))
        db.execute("UPDATE tracks SET image_sound = ? WHERE image_sound = ?", (new, old))
        db.execute("UPDATE journal SET identity = ? WHERE identity = ?", (new, old))
