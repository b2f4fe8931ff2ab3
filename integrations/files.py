"""Reading the text files that users import, and writing files atomically."""

import contextlib
import math
import os
import re
import secrets
import shutil
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TextIO

from .errors import IntegrationError, error_at_line, explaining_os_errors, printable

# A line may have this many characters, which is sixteen times the longest path.
MAX_LINE = 65_536
_SAMPLE_BYTES = 65_536
# Editors and spreadsheets save text in these encodings, which are tried in this order.
_UNICODE_ENCODINGS = ["utf_8", "utf_16"]
_ENCODINGS = [*_UNICODE_ENCODINGS, "cp1252"]
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")

# This decodes one line of a file that is not in Unicode.
LineDecoder = Callable[[bytes], str]


def check_size(path: Path, size: int, limit: int) -> None:
    """Raise IntegrationError if `size` exceeds `limit`. Both are in bytes."""
    if size > limit:
        raise IntegrationError(
            f"{printable(path)} is larger than the limit of {limit >> 20} MB. Import it in parts."
        )


def read_lines(path: Path, limit: int, decode: LineDecoder | None = None) -> Iterator[str]:
    """Yield the lines of a text file, with their line endings, detecting its encoding.

    A file that is not in Unicode is read by `decode`, or without that as Windows-1252.
    It raises IntegrationError if the file cannot be read, is not text or exceeds `limit` bytes.
    """
    with explaining_os_errors("read", path):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise IntegrationError(f"{printable(path)} is a folder or a pipe. Name a saved file.")
        check_size(path, status.st_size, limit)
        encoding = _encoding(path)
        if encoding in _UNICODE_ENCODINGS:
            decode = None
        # Latin-1 keeps every byte, so that `decode` can have them back.
        encoding = "latin-1" if decode else encoding or "utf_8"
        with path.open(encoding=encoding, errors="surrogateescape", newline="") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
                if len(line) == MAX_LINE:
                    raise error_at_line(
                        path, number, f"it has over {MAX_LINE:,} characters. Split it."
                    )
                if _NOT_TEXT.search(line):
                    raise error_at_line(path, number, "this is not text. Save the file as UTF-8.")
                yield (decode(line.encode(encoding)) if decode else line).lstrip("\ufeff")


def open_text(path: Path, *, errors: str) -> TextIO:
    """Open a text file in the encoding that it seems to have, leaving its line endings alone."""
    return path.open(encoding=_encoding(path) or "utf_8", errors=errors, newline="")


def _encoding(path: Path) -> str | None:
    """Detect a file's encoding from its first block that is not plain ASCII, if any fits.

    Only one block is held at a time, as a whole listening history may not fit in memory.
    """
    from charset_normalizer import from_bytes  # imported here, since it slows every start

    with path.open("rb") as file:
        while (sample := file.read(_SAMPLE_BYTES) + file.readline(MAX_LINE)) and sample.isascii():
            pass
        # In UTF-16 a newline has a second byte, which belongs to the sample.
        sample += file.read(file.peek(1).startswith(b"\0"))
    # Statistical detection is unreliable on names, so the first encoding that decodes is taken.
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=math.inf)
    return min((match.encoding for match in matches), key=_ENCODINGS.index, default=None)


def write_file(path: Path, content: bytes) -> None:
    """Replace a file's content atomically. A file that already has this content is not touched."""
    with explaining_os_errors("write", path):
        if path.exists() and not path.is_file():
            raise IntegrationError(f"{printable(path)} is a folder or a device. Name a file.")
        if path.exists() and path.stat().st_size == len(content) and path.read_bytes() == content:
            return
        final = Path(os.path.realpath(path))
        temporary = final.with_name(f".tunetree-{secrets.token_hex(6)}.tmp")
        try:
            temporary.write_bytes(content)
            # The file may be new, or lie on a file system that has no permissions.
            with contextlib.suppress(OSError):
                shutil.copymode(final, temporary)
            temporary.replace(final)
        finally:
            temporary.unlink(missing_ok=True)
