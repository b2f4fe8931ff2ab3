"""Maintaining a library: backups, purging deleted tracks, and the checks of `doctor`.

The modules are not imported here, so that a command loads only those that it uses.
"""

__all__ = ["backups", "doctor", "purging"]
