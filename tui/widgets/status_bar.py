"""The line below the page that shows what is playing and the status of the library."""

from ...library.status import Status
from ...library.wording import clock
from .. import styled
from ..session import Session
from ..styled import Span
from .button_bar import Bar, Button

PLAYER_POLL_S = 0.25


class StatusBar(Bar):
    """What is playing, and how the library stands."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._failure: str | None = None

    def on_mount(self) -> None:
        self.set_interval(PLAYER_POLL_S, self.renew)

    def renew(self) -> None:
        session = self.session
        if (failure := session.player.failure()) and failure != self._failure:
            session.say(failure, failure=True)
        self._failure = failure
        if session.pulse is None:
            return
        status, now = session.pulse.status, session.player.now()
        standing = _standing(status, brief=now is not None and self.size.width < 120)
        room = self.size.width - styled.length(standing) - 1
        if now is None:
            left = [(styled.fit(f" {styled.homely(status.root)}", room), styled.FAINT)]
        else:
            track = session.queue.get(now.path)
            times = f" {clock(now.position)} / {clock(now.duration)} "
            meter = styled.bar(now.position / (now.duration or 1), room // 5, styled.BRAND)
            sign = (" ‖ paused  ", styled.WARY) if now.paused else (" ▶ ", styled.BRAND)
            cells = room - styled.length([sign, *meter]) - len(times) - 1
            label = styled.fit(track.label if track else now.path.name, cells).rstrip()
            left = [sign, (f"{label} ", styled.STRONG), *meter, (times, styled.SOFT)]
        self.show([Button(left, "space")], [Button(standing, "S")])


def _standing(status: Status, *, brief: bool) -> list[Span]:
    trouble = f"✗ {status.failed:,} failed" if status.failed else ""
    warning = "! see S" if status.warnings else ""
    alarms = (trouble, styled.BAD), (warning, styled.WARY)
    if status.offline:
        spans = styled.dotted(("offline", styled.WARY), *alarms)
    elif status.pending:
        done = 1 - status.pending / status.tracks
        text = f"{done:.0%} analysed" if brief else status.summary
        spans = [
            *styled.bar(done, 8, styled.KEY),
            (" ", styled.PLAIN),
            *styled.dotted((text, styled.SOFT), *alarms),
        ]
    elif brief:
        spans = styled.dotted(*alarms)
    else:
        daemon = (
            ("daemon running", styled.GOOD)
            if status.daemon_running
            else ("no daemon", styled.FAINT)
        )
        summary = status.summary if status.tracks else "no tracks yet"
        spans = styled.dotted((summary, styled.SOFT), daemon, *alarms)
    return [*spans, (" ", styled.PLAIN)]
