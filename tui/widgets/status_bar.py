"""The line below the page that shows what is playing and the status of the library."""

from ...library.status import Status
from ...library.wording import format_duration
from .. import styled
from ..session import Session
from ..styled import Span
from .button_bar import Button, ButtonBar

PLAYER_POLL_S = 0.25  # often enough for the seconds of the playing time to advance evenly


class StatusBar(ButtonBar):
    """A bar with the playing track or the library's folder at the left, and the status at right."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._failure: str | None = None  # the player's last error, which is shown only once

    def on_mount(self) -> None:
        self.set_interval(PLAYER_POLL_S, self.redraw)

    def redraw(self) -> None:
        session = self.session
        if (failure := session.player.failure()) and failure != self._failure:
            session.say(failure, failure=True)
        self._failure = failure
        if session.library_state is None:
            return
        status, now = session.library_state.status, session.player.now()
        status_spans = _status_spans(status, brief=now is not None and self.size.width < 120)
        room = self.size.width - styled.cell_width(status_spans) - 1
        if now is None:
            left = [(styled.fit(f" {styled.abbreviate_home(status.root)}", room), styled.FAINT)]
        else:
            track = session.queue.get(now.path)
            times = f" {format_duration(now.position)} / {format_duration(now.duration)} "
            meter = styled.bar(now.position / (now.duration or 1), room // 5, styled.PRIMARY)
            sign = (" ‖ paused  ", styled.WARNING) if now.paused else (" ▶ ", styled.PRIMARY)
            cells = room - styled.cell_width([sign, *meter]) - len(times) - 1
            label = styled.fit(track.label if track else now.path.name, cells).rstrip()
            left = [sign, (f"{label} ", styled.STRONG), *meter, (times, styled.MUTED)]
        self.show([Button(left, "space")], [Button(status_spans, "S")])


def _status_spans(status: Status, *, brief: bool) -> list[Span]:
    """Return the library's status as text. `brief` keeps only progress and problems."""
    failures = f"✗ {status.failed:,} failed" if status.failed else ""
    warning = "! see S" if status.warnings else ""
    alerts = (failures, styled.ERROR), (warning, styled.WARNING)
    if status.offline:
        spans = styled.dotted(("offline", styled.WARNING), *alerts)
    elif status.pending:
        done = 1 - status.pending / status.tracks
        text = f"{done:.0%} analysed" if brief else status.summary
        spans = [
            *styled.bar(done, 8, styled.KEY),
            (" ", styled.PLAIN),
            *styled.dotted((text, styled.MUTED), *alerts),
        ]
    elif brief:
        spans = styled.dotted(*alerts)
    else:
        daemon = (
            ("daemon running", styled.SUCCESS)
            if status.daemon_running
            else ("no daemon", styled.FAINT)
        )
        summary = status.summary if status.tracks else "no tracks yet"
        spans = styled.dotted((summary, styled.MUTED), daemon, *alerts)
    return [*spans, (" ", styled.PLAIN)]
