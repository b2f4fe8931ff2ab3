"""The first page: a view's groups, their tracks, and the search."""

from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input

from ...library import browsing
from ...library.browsing import Order
from ...library.hierarchies import Hierarchy, Node, hierarchy
from ...library.wording import counted
from .. import ink
from ..lanes import latest
from ..session import Selection, Session
from ..widgets.groups import GroupTree
from ..widgets.rows import Chosen, Moved
from ..widgets.tracks import TrackTable
from .page import Hints, TrackPage

_EXAMPLES = "words, artist:, mood:calm, bpm:120..128, key:8A, is:unfiled"


@dataclass(frozen=True)
class _Listing:
    """What the table is to show."""

    query: str
    group: tuple[Hierarchy, Node] | None
    order: Order
    descending: bool


class ViewsPage(TrackPage):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "to_results", show=False)]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.view = "learned"
        self.groups = GroupTree()
        self.search = Input(placeholder=_EXAMPLES, classes="pane", select_on_focus=False)
        self.search.border_title, self.search.display = "Search", False
        self.table.order = "artist"
        self._follow: int | None = None  # the track to stay on when the next view arrives

    def lists(self) -> ComposeResult:
        yield self.groups
        yield Vertical(self.search, self.table)

    def hints(self) -> Hints:
        if self.search.has_focus:
            return ("enter", "to the results"), ("escape", "clear")
        if self.groups.has_focus:
            shaping = ("m", "move"), ("r", "rename"), ("f", "file"), ("P", "playlist")
            return ("/", "search"), ("p", "play"), *shaping, ("E", "export"), ("u", "undo")
        teaching = ("m", "move"), ("f", "file"), ("e", "mood"), ("u", "undo")
        more = ("o", "sort"), ("v", "mark"), ("P", "playlist"), ("d", "to MPD")
        return ("/", "search"), ("enter", "play"), ("s", "similar"), *teaching, *more

    def selection(self) -> Selection | None:
        if self.groups.has_focus and (group := self.groups.group):
            return Selection(group[1].name if group[1].parent else "All tracks", group=group)
        return super().selection()

    def whole(self) -> Selection | None:
        found = self.search.value.strip() and self.table.items and not self.table.marked
        return Selection(self.search.value, self.table.items) if found else self.selection()

    def describe(self) -> None:
        self.details.describe(self.groups.group if self.groups.has_focus else self.table.track)

    def on_descendant_focus(self) -> None:
        self.describe()

    def switch(self, view: str, track: int | None) -> None:
        """Show a view at the group that holds a track."""
        at_top = self.groups.has_focus and self.groups.cursor == 0 and track == self.table.current
        self.view, self._follow = view, None if at_top else track
        self._close_search()
        self._switch()

    @latest
    async def _switch(self) -> None:
        track, read = self._follow, self.session.read
        tree = await read(hierarchy, self.library, self.view)
        group = await read(browsing.group_of, self.library, tree.view, track) if track else 0
        self.groups.reveal(tree, group)
        self.groups.border_title = ink.plain(tree.name.capitalize())
        if tree.learned:
            self.session.view = tree.name
        await self._list(track or self.table.current)

    async def load(self) -> None:
        self._switch()

    async def reload(self) -> None:
        tree = await self.session.read(hierarchy, self.library, self.view)
        if self.groups.hierarchy and self.groups.hierarchy.name == tree.name:
            self.groups.renew(tree)
            await self._list(None, live=True)

    def _listing(self) -> _Listing:
        query, table = self.search.value.strip(), self.table
        group = None if query else self.groups.group
        return _Listing(query, group, table.order or "artist", table.descending)

    async def _list(self, track: int | None, *, live: bool = False) -> None:
        wanted, table = self._listing(), self.table
        ids = await self.session.read(
            browsing.find,
            self.library,
            wanted.query,
            within=wanted.group,
            order=wanted.order,
            descending=wanted.descending,
        )
        if wanted != self._listing():
            self._relist()
            return
        names = [node.name for node in wanted.group[1].way()] if wanted.group else ["Found"]
        legend = "● filed  ○ suggested  " if ids else ""
        self.entitle(" › ".join(names) or "All tracks", legend + counted(len(ids), "track"))
        table.empty = self._why_empty(wanted.query)
        if live and (table.cursor or table.has_focus):
            self.list_tracks(ids)
        else:
            self.list_tracks(ids, ids.index(track) if track in ids else 0)

    @latest
    async def _relist(self, track: int | None = None) -> None:
        await self._list(track)

    def _why_empty(self, query: str) -> str:
        if query:
            return "Nothing matches. Esc clears the search, and ? lists its fields."
        root = ink.homely(self.library.root)
        return f"Looking for music in {root}. Copy some there, and it shows up by itself."

    def open_search(self) -> None:
        self.search.display = True
        self.screen.set_focus(self.search)

    def _close_search(self) -> None:
        if self.search.has_focus:
            self.screen.set_focus(self.table)
        with self.search.prevent(Input.Changed):
            self.search.value = ""
        self.search.display = False

    def back(self) -> bool:
        if self.unmark():
            return True
        if self.search.display:
            track = None if self.search.has_focus else self.table.current
            self.screen.set_focus(self.table if track else self.groups)
            self._close_search()
            self._relist(track)
        else:
            self.screen.set_focus(self.groups)
        return True

    @on(Input.Changed)
    @on(TrackTable.Sorted)
    def _listing_changed(self) -> None:
        self._relist()

    @on(Moved, "GroupTree")
    def _group_changed(self) -> None:
        self._close_search()
        self._relist()

    @on(Input.Submitted)
    @on(Chosen, "GroupTree")
    def action_to_results(self) -> None:
        self.screen.set_focus(self.table)
