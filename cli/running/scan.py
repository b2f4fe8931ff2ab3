"""The command `tunetree scan`."""

from dataclasses import asdict

import click

from ...library import engine_requests
from ...library.browse import browsing
from ...library.organise import lessons
from ...library.settings import MAX_JOBS
from ...library.status import status as status_of
from ...library.wording import counted
from ..options import PATH, Command, Number
from ..output import print_remark, print_result
from ..progress import progress
from .folder_argument import open_music_folder


@click.command(cls=Command, examples=["scan ~/Music", "scan --jobs 2"])
@click.argument("folder", required=False, type=PATH)
@click.option(
    "-j", "--jobs", type=Number(int, 1, MAX_JOBS), metavar="N", help="Analyse so many at once."
)
@click.option("--retry", is_flag=True, help="Try the files that failed again.")
def scan(folder: str | None, jobs: int | None, retry: bool) -> None:
    """Look for new, moved and deleted music, and learn from it."""
    library = open_music_folder(folder)
    analyses_before, moves_before = status_of(library).analyses_run, lessons.move_ids(library)
    with progress(library) as heartbeat:
        engine_requests.scan(
            library, jobs=jobs, retry=retry, outdated_too=True, heartbeat=heartbeat
        )
    state = status_of(library)
    for track in library.tracks(browsing.find(library, "is:failed")):
        print_remark(f"failed: {track.path}: {track.error}")
    for warning in state.warnings:
        print_remark(warning)
    counts = {
        "analysed now": state.analyses_run - analyses_before,
        "failed": state.failed,
        "missing": state.missing,
    }
    details = "".join(f"; {count:,} {what}" for what, count in counts.items() if count)
    if taught := lessons.move_ids(library) - moves_before:
        details += f"; {counted(len(taught), 'lesson')} from your moves"
    print_result(asdict(state), lambda: [state.summary + details])
