"""The report of a filing, a trashing or an undo."""

from collections.abc import Sequence
from dataclasses import dataclass

from .lessons import Lesson


@dataclass(frozen=True)
class Step:
    """One file in the report of what was done. The fields are keys of the JSON output.

    `source` is the file's old absolute path and `target` its new one. If there is an `error`, the
    file was left at `source`.
    """

    source: str
    target: str
    is_track: bool
    error: str | None


@dataclass(frozen=True)
class Outcome:
    """What was done, for a front end to show."""

    summary: str  # such as "moved 3 tracks to Jazz"
    steps: Sequence[Step] = ()
    interrupted: bool = False  # by Ctrl-C
    lesson: Lesson | None = None  # the lesson that the filing gave

    def message(self) -> str:
        """Return the summary, followed by the lesson's effect."""
        return f"{self.summary}: {self.lesson.effect}" if self.lesson else self.summary

    @property
    def failures(self) -> list[Step]:
        return [step for step in self.steps if step.error]
