"""Reading the text files that people import, and writing files whole or not at all."""

import math
import os
import re
import secrets
import stat
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from .errors import IntegrationError, explained, fault_at, shown

MAX_LINE = 65_536  # characters; sixteen times the longest path
_SAMPLE_BYTES = 65_536
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what editors and spreadsheets save
_UNDECODED = re.compile("[\x00\ud800-\udfff]")


def check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise IntegrationError(
            f"{shown(path)} is larger than the limit of {limit >> 20} MB. Import it in parts."
        )


def read_lines(path: Path, limit: int) -> Iterator[str]:
    """Yield the lines, with their ends, of a text file of at most `limit` bytes."""
    with explained("read", path):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise IntegrationError(f"{shown(path)} is a folder or a pipe. Name a saved file.")
        check_size(path, status.st_size, limit)
        with path.open(encoding=_encoding(path), errors="surrogateescape", newline="") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
                if len(line) == MAX_LINE:
                    raise fault_at(path, number, f"it has over {MAX_LINE:,} characters. Split it.")
                if _UNDECODED.search(line):
                    raise fault_at(path, number, "this is not text. Save the file as UTF-8.")
                yield line.lstrip("\ufeff")


def _encoding(path: Path) -> str:
    """Judge by the first lines that are not plain ASCII, as a whole history may not fit memory."""
    with path.open("rb") as file:
        while (sample := file.read(_SAMPLE_BYTES) + file.readline(MAX_LINE)) and sample.isascii():
            pass
        sample += file.read(file.peek(1).startswith(b"\0"))  # The rest of a UTF-16 newline.
    # Names are too short and odd to be judged as prose, so the first encoding that fits wins.
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=math.inf)
    return min((match.encoding for match in matches), key=_ENCODINGS.index, default="utf_8")


def write_file(path: Path, content: bytes) -> None:
    """Give a file this content in one step, and leave it untouched if it has it already."""
    with explained("write", path):
        if path.exists() and not path.is_file():
            raise IntegrationError(f"{shown(path)} is a folder or a device. Name a file.")
        if path.exists() and path.stat().st_size == len(content) and path.read_bytes() == content:
            return
        final = Path(os.path.realpath(path))
        draft = final.with_name(f".tunetree-{secrets.token_hex(6)}.tmp")
        try:
            draft.write_bytes(content)
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)
