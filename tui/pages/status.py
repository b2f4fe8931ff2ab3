"""The status page, which shows progress, the daemon, warnings, and failed or missing files."""

from collections.abc import Iterator
from contextlib import closing
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from ...library import engine_requests
from ...library.browse import browsing
from ...library.status import Status, status
from .. import styled
from ..session import Session
from ..threads import WorkerThread, start_job
from ..type_ahead import bind
from ..widgets.card import Card, Entry, labelled, prose
from ..widgets.track_columns import Column
from .base import TrackPage

_LABEL_WIDTH = 13  # in cells, enough for the longest label


class StatusPage(TrackPage):
    HINTS = (("a", "scan, and try failed files again"),)
    BINDINGS: ClassVar[list[BindingType]] = [bind("a", "scan")]

    def __init__(self, session: Session) -> None:
        root = f"{session.library.root}/"
        file = Column(
            "File", lambda t: t.path.removeprefix(root), 20, 1,
            style=lambda _: styled.PLAIN, is_path=True,
        )  # fmt: skip
        reason = Column(
            "Reason", lambda t: t.error if t.state == "failed" and t.error else t.state, 20, 1
        )
        super().__init__(session, (file, reason))
        self.card, self._whole_reason = Card().add_class("pane"), Card(id="reason")
        self.card.border_title = "Status"

    def lists(self) -> ComposeResult:
        yield self.card
        yield self.table
        yield self._whole_reason

    def show_details(self) -> None:
        """Show why the file under the cursor failed, which its column is too narrow for."""
        track = self.table.track
        reason = track.error if track and track.state == "failed" else None
        self._whole_reason.show([prose(reason, lines=3)] if reason else [])

    async def reload(self) -> None:
        read, library = self.session.read, self.library
        self.card.show(_entries(await read(status, library)))
        failed = await read(browsing.find, library, "is:failed")
        missing = await read(browsing.find, library, "is:missing")
        self.table.empty_text = "Every file is there, and could be read."
        self.set_titles("Failed and missing files")
        self.list_tracks(failed + missing)

    def action_scan(self) -> None:
        start_job(self.screen, self._scan)

    async def _scan(self) -> None:
        self.session.say("Scanning…")
        # A scan may take hours, so it gets a thread on which no other call has to wait.
        with closing(WorkerThread("scan")) as thread:
            await thread(engine_requests.scan, self.library, retry=True)
        self.session.say("The scan is done.")


def _entries(state: Status) -> Iterator[Entry]:
    counts = [
        (f"{count:,} {words}", styled.PLAIN)
        for words, count in (
            ("analysed", state.analysed),
            ("waiting", state.pending),
            ("failed", state.failed),
            ("missing", state.missing),
        )
    ]
    daemon = (
        "running, so changes to your files are noticed even when this browser is closed"
        if state.daemon_running
        else "not running, so changes to your files are noticed only while this browser is open."
        " `tunetree service install` keeps watching afterwards."
    )
    yield labelled(
        "library", _LABEL_WIDTH, (styled.abbreviate_home(state.root), styled.PLAIN), lines=2
    )
    yield labelled(
        "state", _LABEL_WIDTH, (state.summary, styled.WARNING if state.offline else styled.PLAIN)
    )
    yield labelled("tracks", _LABEL_WIDTH, *styled.dotted(*counts))
    if state.passed_over:
        yield labelled("not music", _LABEL_WIDTH, (state.passed_over_summary, styled.PLAIN))
    yield labelled("daemon", _LABEL_WIDTH, (daemon, styled.PLAIN), lines=3)
    for warning in state.warnings[:5]:
        yield labelled("warning", _LABEL_WIDTH, (warning, styled.WARNING), lines=3)
