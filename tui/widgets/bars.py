"""The lines above and below every page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from ...library.status import Status
from ...library.wording import clock
from .. import styled
from ..session import Session
from ..styled import Span
from .card import Card, Entry, prose

# A message stays for long enough to be read twice.
MESSAGE_S, FAILURE_S = 12.0, 20.0
PLAYER_POLL_S = 0.25
_SPELLINGS = {"escape": "esc", "enter": "⏎", "down": "↓", "right": "→", "left": "←"}


@dataclass(frozen=True)
class Button:
    spans: Sequence[Span]
    key: str = ""  # what a click on it presses


def keyed(keys: str, text: str, *, active: bool = False) -> Button:
    """Return a button that names some keys, and presses the first of them."""
    ground = " on $primary 22%" if active else ""
    spans = [
        (f" {_SPELLINGS.get(keys, keys)} ", styled.KEY + ground),
        (text, ("bold underline" if active else styled.SOFT) + ground),
        (" ", ground.strip()),
    ]
    return Button(spans, keys.split()[0])


class Bar(Widget):
    """One line of buttons. Those at the left give way, last first, to those at the right."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._left: Sequence[Button] = ()
        self._right: Sequence[Button] = ()

    def show(self, left: Sequence[Button], right: Sequence[Button] = ()) -> None:
        if (left, right) != (self._left, self._right):
            self._left, self._right = left, right
            self.refresh()

    def _placed(self) -> list[Button]:
        room = self.size.width - sum(styled.length(button.spans) for button in self._right)
        placed = []
        for button in self._left:
            if (cells := styled.length(button.spans)) > room:
                break
            placed.append(button)
            room -= cells
        return [*placed, Button([(" " * room, styled.PLAIN)]), *self._right]

    def render_line(self, y: int) -> Strip:
        spans = [span for button in self._placed() for span in button.spans]
        return styled.paint(self, spans, self.size.width)

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for button in self._placed():
            if (x := x - styled.length(button.spans)) < 0:
                if button.key:
                    self.screen.post_message(Pressed(button.key))
                return


class Pressed(Message):
    """A click that stands for a key."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self.key = key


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


class MessageBar(Card):
    """What has just happened. It takes lines of its own, and so covers nothing."""

    _timer: Timer | None = None

    def say(self, text: str, *, failure: bool = False) -> None:
        label = ("✗ ", styled.BAD) if failure else ("◆ ", styled.BRAND)
        self.show([Entry([(text, styled.BAD if failure else styled.PLAIN)], label, lines=3)])
        if self._timer:
            self._timer.stop()
        self._timer = self.set_timer(FAILURE_S if failure else MESSAGE_S, self.clear)

    def clear(self) -> None:
        self.show([])


class Hint(Card):
    """A line that ends in a shell command. It wraps so that the command can still be pasted."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._words = re.findall(r"(?:'[^']*'|\S)+", text)

    def on_resize(self) -> None:
        lines = self._words[:1]
        for word in self._words[1:]:
            if len(f"{lines[-1]} {word} \\") <= self.size.width:
                lines[-1] += f" {word}"
            else:
                lines[-1:] = f"{lines[-1]} \\", word
        self.show(prose(line, styled.WARY) for line in lines)
