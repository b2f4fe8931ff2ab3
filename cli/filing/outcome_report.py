"""Printing the outcome of a command that moves files."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

import click

from ...library import Library, TunetreeError
from ...library.organise.outcomes import Outcome, Step
from ...library.wording import counted
from ..output import path_shortener, print_remark, print_result


def report_outcome(library: Library, outcome: Outcome) -> None:
    """Print what a filing or an undo did. Raise if it was interrupted or left any file behind."""
    relative = path_shortener(library)
    done = (f"{relative(s.source)} → {relative(s.target)}" for s in outcome.steps if not s.error)
    value = {"message": outcome.message(), "files": list(map(asdict, outcome.steps))}
    print_result(value, lambda: (*done, outcome.message()))
    failures = _failure_messages(outcome.failures)
    if outcome.interrupted:
        failures.append("interrupted; the rest stays where it is")
    for failure in failures if outcome.interrupted else failures[1:]:
        print_remark(failure)
    if outcome.interrupted:
        raise click.Abort
    if failures:
        raise TunetreeError(failures[0])


def _failure_messages(failures: Sequence[Step]) -> list[str]:
    """Return one message for each reason why files were not moved, naming the first such file."""
    by_reason = defaultdict(list)
    for step in failures:
        by_reason[step.error].append(step.source)
    return [
        f"{first} was left where it is"
        + (f", with {counted(len(others), 'other file')}" if others else "")
        + f": {reason}"
        for reason, (first, *others) in by_reason.items()
    ]
