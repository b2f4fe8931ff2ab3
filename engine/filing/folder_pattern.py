"""The `filing_pattern` setting, which names an album's folder from its tags.

Nothing here does I/O.
"""

import re
from dataclasses import asdict, dataclass, fields

EXAMPLE = "{artist}/{year} - {album}"
# File systems allow 255 bytes in a name. The rest is left for the artist's name, which is put in
# front when two albums would get the same folder.
MAX_NAME_BYTES = 200
_FIELD = re.compile(r"\{([^{}]*)\}")
_EMPTY_BRACKETS = re.compile(r"\(\s*\)|\[\s*\]")
_SEPARATORS = " -–—_,."


@dataclass(frozen=True, slots=True)
class AlbumNames:
    """The values of a pattern's fields. A missing tag is empty."""

    artist: str
    album: str
    year: str
    genre: str
    folder: str  # the name that the album's folder has before it is filed


_FIELDS = tuple(field.name for field in fields(AlbumNames))


def filing_pattern_problem(pattern: str) -> str | None:
    """Return what is wrong with a pattern, or None if it is valid.

    The text completes a sentence that begins with the setting's name.
    """
    parts = pattern.split("/")
    if unknown := [name for name in _FIELD.findall(pattern) if name not in _FIELDS]:
        known = ", ".join(f"{{{name}}}" for name in _FIELDS)
        return f"has the unknown field {{{unknown[0]}}}; use {known}"
    if set("{}") & set(_FIELD.sub("", pattern)):
        return f'has an unmatched brace; write it like "{EXAMPLE}"'
    if not all(part.strip() and not part.lstrip().startswith((".", "~")) for part in parts):
        return f'must name visible folders below the destination, like "{EXAMPLE}"'
    if not {"album", "folder"} & set(_FIELD.findall(parts[-1])):
        return "must have {album} or {folder} in its last part, so that albums stay apart"
    return None


def safe_name(text: str) -> str:
    """Return text as the name of one visible folder that any file system accepts."""
    from pathvalidate import sanitize_filename

    plain = " ".join(text.replace("/", "-").split()).lstrip(". ")
    return str(sanitize_filename(plain, max_len=MAX_NAME_BYTES, fs_encoding="utf-8")) or "_"


def fill(pattern: str, names: AlbumNames) -> str:
    """Return the relative path that a valid pattern gives. A part with no value is left out."""
    parts = (_fill_part(part, asdict(names)) for part in pattern.split("/"))
    return "/".join(safe_name(part) for part in parts if part)


def _fill_part(part: str, values: dict[str, str]) -> str:
    """Fill one folder's name, without the brackets and separators of its empty fields."""
    template = _FIELD.sub(lambda field: field[0] if values[field[1]] else "", part)
    if template != part:
        template = re.sub(r"( [-–—] )(?:\s*[-–—] )+", r"\1", _EMPTY_BRACKETS.sub("", template))
        template = template.strip(_SEPARATORS)
    return _FIELD.sub(lambda field: values[field[1]], template)
