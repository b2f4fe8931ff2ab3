"""The command `tunetree doctor`."""

from dataclasses import asdict

import click

from ...library import TunetreeError
from ..options import Command, shared_option
from ..output import print_result, table


@click.command(cls=Command, examples=["doctor"])
def doctor() -> None:
    """Check the installation and the library, and name each remedy."""
    from ...library.maintenance.doctor import examine

    findings = examine(shared_option("library"))
    print_result(
        list(map(asdict, findings)), lambda: table(("", ""), ((f.level, f.text) for f in findings))
    )
    if problems := [finding.text for finding in findings if finding.level == "problem"]:
        raise TunetreeError(problems[0])
