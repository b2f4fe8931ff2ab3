"""Looking after a library: backups, purging and the doctor."""
