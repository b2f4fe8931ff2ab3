"""Parsing dates and times in any common format, quickly enough for a million rows."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import cached_property, lru_cache
from itertools import islice

from dateutil import parser

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?|\d{1,3}(?:,\d{3}){2,}(?:\.\d+)?", re.ASCII)
_ROUNDED = re.compile(r"\d[.,]?\d*e\+?\d+", re.IGNORECASE)
_COMPACT = re.compile(r"(?:19[7-9]|20\d)\d[01]\d[0-3]\d(?:\d{6})?")
_NUMERIC_DATE = re.compile(r"(?<![\d/.-])(\d\d?)([/. -]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_CLOCK = re.compile(
    r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?\s?m\b\.?)?"
    r"\s*(z\b|utc|gmt)?\s*(?:([+-])(\d\d?):?(\d\d)?)?",
    re.IGNORECASE,
)
# Finland and Denmark write a time of day as 19.30 or 19.30.15.
_DOTTED_CLOCK = re.compile(r"(?<=\d[ T])\d\d?\.\d\d(?:\.\d\d)?$")
# `datetime.fromisoformat` would take what follows this for a fraction of a second.
_FRACTIONAL_HOUR = re.compile(r"[ T]\d\d[.,]")
_SHORT_NUMBER = re.compile(r"\d{1,4}(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
# Spreadsheets store a date as the days since their epoch. This range covers 1990 to 2100.
_SPREADSHEET_DAYS = (32_874, 73_051)
# This is the year 2100 in Unix seconds. A larger number is in milliseconds or a smaller unit.
_LATEST = 4_102_444_800
# This many rows are examined for a year that comes first. As many plays span months.
_SAMPLED_ROWS = 10_000


class UnreadableTimeError(ValueError):
    """A value is not a valid time. The message is meant to follow the value, as in "is no date"."""


def join_cells(day: str, time: str) -> str:
    """Return the one time that a row's cells under "date" and "time" spell.

    The second often has a date of its own. If it is a short number, such as a track's length, it is
    joined too, so that it is refused and not read as a Unix time in 1970.
    """
    if day in ("", time):
        return time
    is_stray_number = _SHORT_NUMBER.fullmatch(time) and not _CLOCK.search(day)
    is_joined = not time or _CLOCK.fullmatch(time) or is_stray_number
    return f"{day} {time}".strip() if is_joined else time


class TimeReader:
    """A parser for the times of one file, which all have their day and month in the same order.

    If a date is ambiguous and `day_first` is None, `all_times` is called to iterate over the file's
    times in search of one that shows the order. Times that state no zone are in `zone`, or in local
    time if that is None.
    """

    def __init__(
        self, all_times: Callable[[], Iterable[str]], day_first: bool | None, zone: tzinfo | None
    ) -> None:
        self._all_times, self._day_first, self._zone = all_times, day_first, zone
        self._uses_spreadsheet_days: bool | None = None
        self._date = lru_cache(maxsize=1 << 16)(self._read_date)

    def read(self, text: str) -> float:
        """Return the Unix time that `text` spells, or raise UnreadableTimeError."""
        try:
            if _NUMBER.fullmatch(text):
                return self._from_number(text)
            if _ROUNDED.fullmatch(text):
                raise UnreadableTimeError("was rounded by a spreadsheet. Import the original file.")
            if ":" not in text:
                text = _DOTTED_CLOCK.sub(lambda clock: clock[0].replace(".", ":"), text)
            try:
                moment = datetime.fromisoformat(text)
            except ValueError:
                return self._unix(self._from_text(text))
            if moment.microsecond and _FRACTIONAL_HOUR.search(text):
                raise ValueError
            return self._unix(moment)
        except UnreadableTimeError:
            raise
        except (ValueError, OverflowError):
            raise UnreadableTimeError(
                "is no date and time. Write it as 2024-03-01 18:30."
            ) from None

    def _unix(self, moment: datetime) -> float:
        if self._zone and not moment.tzinfo:
            moment = moment.replace(tzinfo=self._zone)
        if not 0 <= (seconds := moment.timestamp()) < _LATEST:
            raise UnreadableTimeError("is not between 1970 and 2100. Correct the year.")
        return seconds

    def _from_number(self, text: str) -> float:
        """Parse a Unix time in any unit, a spreadsheet's day count, or a date such as 20240314."""
        if len(text) in (8, 14) and _COMPACT.fullmatch(text):
            return self._unix(datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}"))
        number = float(text.replace(",", "." if text.count(",") == 1 else ""))
        # Last.fm numbers its undated plays from 1, and those numbers can look like a spreadsheet's
        # days. The file's first number decides which they are.
        is_day = _SPREADSHEET_DAYS[0] <= number < _SPREADSHEET_DAYS[1]
        if self._uses_spreadsheet_days is None:
            self._uses_spreadsheet_days = is_day
        if self._uses_spreadsheet_days and is_day:
            return self._unix(_SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400)))
        for unit in (1, 1e3, 1e6, 1e9):
            if number / unit < _LATEST:
                return number / unit
        raise OverflowError

    def _from_text(self, text: str) -> datetime:
        """Parse a date and time that is not in ISO form, such as "14 Mar 2024, 7:30 pm"."""
        clock = _CLOCK.search(text)
        if not clock:
            return datetime.combine(self._date(text), datetime.min.time())
        hours, minutes, seconds, meridiem, utc_name, sign, zone_hours, zone_minutes = clock.groups()
        day = self._date(f"{text[: clock.start()].removesuffix('T')} {text[clock.end() :]}")
        hour = int(hours)
        if meridiem:
            hour = hour % 12 + (12 if meridiem in "pP" else 0)
        zone = UTC if utc_name else None
        if sign:
            offset = timedelta(hours=int(zone_hours), minutes=int(zone_minutes or 0))
            zone = timezone(-offset if sign == "-" else offset)
        moment = datetime(day.year, day.month, day.day, hour, int(minutes), tzinfo=zone)
        return moment + timedelta(seconds=float(seconds.replace(",", "."))) if seconds else moment

    def _read_date(self, text: str) -> date:
        day_first = False
        if match := _NUMERIC_DATE.search(text):
            day_first = self._is_day_first(match)
            if int(match[3 if day_first else 1]) > 12:
                order = "day" if day_first else "month"
                raise UnreadableTimeError(f"is no date with the {order} first. Use one order.")
        # dateutil fills in missing parts from a default, so an incomplete date gives two different
        # results with two different defaults.
        dates = {
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        }
        if len(dates) > 1 or (moment := dates.pop()).time() != datetime.min.time():
            raise ValueError
        return moment.date()

    def _is_day_first(self, match: re.Match[str]) -> bool:
        """Return whether the file's dates have the day first, or raise UnreadableTimeError."""
        if self._day_first is None and len(match[4]) == 2 and self._seems_year_first:
            raise UnreadableTimeError(
                "seems to have its year first. Write the years in four digits, "
                "or say that they come last with --day-first or --month-first."
            )
        if self._day_first is None and int(match[1]) != int(match[3]):
            self._day_first = _implied_day_first(match)
            if self._day_first is None:
                others = filter(None, map(_NUMERIC_DATE.search, self._all_times()))
                self._day_first = next(
                    (e for e in map(_implied_day_first, others) if e is not None), None
                )
            if self._day_first is None and match[2] == ".":
                self._day_first = True  # No country writes the month first between dots.
            if self._day_first is None:
                raise UnreadableTimeError(
                    "is ambiguous: the day or the month may come first. "
                    "Say which with --day-first or --month-first."
                )
        return bool(self._day_first)

    @cached_property
    def _seems_year_first(self) -> bool:
        """Whether the last number of the dates varies most, as a day does and a year does not."""
        matches = map(_NUMERIC_DATE.search, islice(self._all_times(), _SAMPLED_ROWS))
        dates = [match for match in matches if match and len(match[4]) == 2]
        first, middle, last = (len({int(match[part]) for match in dates}) for part in (1, 3, 4))
        return last > max(first, middle)


def _implied_day_first(match: re.Match[str]) -> bool | None:
    """Return whether a date has its day first, or None if the date does not show that."""
    first, second = int(match[1]) > 12, int(match[3]) > 12
    return first if first != second else None
