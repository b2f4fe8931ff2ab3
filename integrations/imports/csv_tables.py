"""CSV files as people, spreadsheets and web sites save them."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from ..errors import IntegrationError, fault_at, shown
from ..files import read_lines

_DELIMITERS = ",;\t|"
_PREAMBLE_LINES = 50  # of titles and notes, within which the header must come
_HEADING_NOISE = re.compile(r"(?<=\w)#.*|\(.*\)|[\W_]")  # as in "Date#name" and "Time (UTC)"


@dataclass(frozen=True)
class Columns:
    """What one kind of file holds.

    `headings` has each field's headings, best first, in lower case and without separators. A header
    is a line that has all the fields of one set in `required`. `implied` returns the header of a
    file that has none, if its first row is of a known kind.
    """

    headings: Mapping[str, Sequence[str]]
    required: Sequence[Sequence[str]]
    implied: Callable[[list[str]], list[str] | None] = lambda row: None


class Table:
    """Yields each row's line number and its trimmed cells, in the order of `columns.headings`."""

    def __init__(self, path: Path, columns: Columns, limit: int) -> None:
        self._path, self._columns = path, columns
        self._lines = read_lines(path, limit)
        head = list(islice(self._lines, _PREAMBLE_LINES))
        self._skipped, self._delimiter, self.header = self._find_header(head)
        self._lines = chain(head[self._skipped :], self._lines)

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        width, places = len(self.header), list(self._places(self.header).values())
        repeated = [cell.strip() for cell in self.header]
        for line, row in self._rows():
            cells = [cell.strip() for cell in row]
            is_comment = len(cells) == 1 and cells[0].startswith("#")
            if not any(cells) or is_comment or cells == repeated:
                continue
            if any(cells[width:]):
                if cells[0].startswith("# "):
                    continue
                fault = f"it has more values than the header. Quote any with {self._delimiter!r}."
                raise fault_at(self._path, line, fault)
            cells += [""] * (width + 1 - len(cells))  # An absent column reads the last of these.
            yield line, [cells[place] for place in places]

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        record: list[str] = []

        def recorded() -> Iterator[str]:
            for text in self._lines:
                record.append(text)
                yield text

        line = self._skipped + 1
        try:
            for row in _split(recorded(), self._delimiter):
                if len(record) > 1:  # Either a cell has a newline, or a quote swallows other rows.
                    list(_split(iter(record), self._delimiter, strict=True))
                yield line, row
                line += len(record)
                record.clear()
        except csv.Error:
            raise fault_at(self._path, line, "a quotation mark is not closed. Close it.") from None

    def _find_header(self, head: list[str]) -> tuple[int, str, list[str]]:
        """Return the number of lines above the first row, the delimiter and the header."""
        splits = [
            (number, delimiter, next(_split(iter([text]), delimiter), []))
            for number, text in enumerate(head)
            for delimiter in _DELIMITERS
        ]
        for number, delimiter, cells in splits:
            found = {field for field, place in self._places(cells).items() if place < len(cells)}
            if any(found.issuperset(fields) for fields in self._columns.required):
                return number + 1, delimiter, cells
        for _, delimiter, cells in splits:
            if header := self._columns.implied(cells):
                return 0, delimiter, header
        needed = " or ".join(f'"{",".join(fields)}"' for fields in self._columns.required)
        raise IntegrationError(
            f"{shown(self._path)} has no header that names its columns. Begin it with {needed}."
        )

    def _places(self, header: list[str]) -> dict[str, int]:
        names = [_HEADING_NOISE.sub("", cell.casefold()) for cell in header]
        return {
            field: next((names.index(name) for name in headings if name in names), len(names))
            for field, headings in self._columns.headings.items()
        }


def _split(lines: Iterator[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
