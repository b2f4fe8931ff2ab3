"""The first page: a view's groups, their tracks, and the search."""

import asyncio
from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.widgets import Input

from ...library.browse import browsing
from ...library.browse.browsing import Order
from ...library.browse.hierarchies import Hierarchy, Node, hierarchy
from ...library.organise import views
from ...library.wording import counted
from .. import styled
from ..actions.sharing import Search
from ..binding import bind
from ..session import Selection, Session
from ..threads import latest
from ..widgets.groups import GroupTree
from ..widgets.rows import Chosen, Moved
from ..widgets.tracks import TrackTable
from .page import Hints, TrackPage

_EXAMPLES = "words, artist:, mood:calm, bpm:120..128, key:8A, is:unfiled"
PREPARE_AFTER_S = 1.0  # the other views are read ahead, once the first has long been drawn


@dataclass(frozen=True)
class _Listing:
    """What the table is to show."""

    query: str
    group: tuple[Hierarchy, Node] | None
    order: Order
    descending: bool


class SearchBox(Input):
    BINDINGS: ClassVar[list[BindingType]] = [bind("enter,down", "app.focus_next")]

    def __init__(self) -> None:
        super().__init__(placeholder=_EXAMPLES, classes="pane", select_on_focus=False)
        self.border_title, self.display = "Search", False

    def check_consume_key(self, key: str, character: str | None) -> bool:
        # Textual knows no character for "slash", which would leave the key to the shell.
        return key == "slash" or super().check_consume_key(key, character)

    @property
    def wanted(self) -> str:
        return self.value.strip() if self.display else ""


class ViewsPage(TrackPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.view = "learned"
        self.groups, self.search = GroupTree(), SearchBox()
        self.table.order = "artist"
        self._listed: _Listing | None = None
        self._trees: dict[str, Hierarchy] = {}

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
            ids = self.table.items if self._listed and self._listed.group == group else ()
            return Selection(group[1].name if group[1].parent else "All tracks", ids, group)
        return super().selection()

    def whole(self) -> Selection | None:
        wanted = self._listing()
        if wanted.query and not self.table.marked:
            return Search(wanted.query, order=wanted.order, descending=wanted.descending)
        return self.selection()

    def describe(self) -> None:
        self.details.describe(self.selection() if self.groups.has_focus else self.table.track)

    def on_descendant_focus(self) -> None:
        self.describe()

    def switch(self, view: str, track: int | None) -> None:
        """Show a view at the group that holds a track."""
        at_top = self.groups.has_focus and self.groups.cursor == 0 and track == self.table.current
        self.view = view
        self._close_search()
        self._switch(None if at_top else track)

    @latest
    async def _switch(self, track: int | None) -> None:
        tree, group = await self.session.read(self._locate, self.view, track)
        self.groups.reveal(tree, group)
        self.groups.border_title = styled.plain(tree.name.capitalize())
        if tree.learned:
            self.session.view = tree.name
        await self._list(track or self.table.current)

    def _locate(self, view: str, track: int | None) -> tuple[Hierarchy, int]:
        tree = self._tree(view)
        return tree, browsing.group_of(self.library, tree.view, track) if track else tree.root.id

    def _tree(self, view: str) -> Hierarchy:
        """Return a view's groups, which are read again only once they have changed."""
        now, known = self.library.view(view), self._trees.get(view)
        if known is None or (known.view, known.revision) != (now.id, now.revision):
            known = self._trees[view] = hierarchy(self.library, view)
        return known

    async def load(self) -> None:
        self._switch(None)
        await asyncio.sleep(PREPARE_AFTER_S)
        for view in await self.session.read(views.every, self.library):
            await self.session.read(self._tree, view.name)

    async def reload(self) -> None:
        tree = await self.session.read(self._tree, self.view)
        if self.groups.hierarchy and self.groups.hierarchy.name == tree.name:
            self.groups.renew(tree)
            await self._list(None, live=True)

    def _listing(self) -> _Listing:
        query, table = self.search.wanted, self.table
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
        self._listed = wanted
        names = (
            [node.name for node in wanted.group[1].path_from_root()] if wanted.group else ["Found"]
        )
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
        root = styled.homely(self.library.root)
        return f"Looking for music in {root}. Copy some there, and it shows up by itself."

    def open_search(self) -> None:
        if not self.search.display:
            self.search.value, self.search.display = "", True
        self.screen.set_focus(self.search)

    def _close_search(self) -> None:
        if self.search.has_focus:
            self.screen.set_focus(self.table)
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

    @on(Chosen, "GroupTree")
    def _group_chosen(self) -> None:
        self.screen.set_focus(self.table)
