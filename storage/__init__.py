"""The SQLite schema, its migrations and every SQL statement.

Paths are stored as bytes, relative to the root (absolute for an inbox outside it), and cross this
package's border as `os.fsdecode` gives them.
"""
