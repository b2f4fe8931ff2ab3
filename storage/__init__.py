"""The SQLite schema, its migrations and every SQL statement.

The database stores paths as bytes, since file names need not be UTF-8. The functions of this
package take and return them as strings, as `os.fsdecode` gives them. A path is relative to the
library's root, except that one in an inbox outside the root is absolute.
"""
