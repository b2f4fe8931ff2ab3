"""The first page, which shows a view's tree of groups, their tracks and the search box."""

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
from ...library.browse.hierarchies import Hierarchy, hierarchy
from ...library.organise import views
from ...library.wording import counted
from .. import styled
from ..actions.exporting import Search
from ..session import Group, Selection, Session
from ..threads import exclusive_job
from ..type_ahead import bind
from ..widgets.group_tree import GroupTree
from ..widgets.row_list import CursorMoved, RowChosen
from ..widgets.track_table import TrackTable
from .base import Hints, TrackPage

_EXAMPLES = "words, artist:, mood:calm, bpm:120..128, key:8A, is:unfiled"
PREFETCH_AFTER_S = 1.0  # the other views are read in advance once the first is surely drawn


@dataclass(frozen=True)
class _Listing:
    """The search or group whose tracks the table shows, and their order."""

    query: str
    group: Group | None
    order: Order
    descending: bool


class SearchBox(Input):
    """The text field for a query, which is hidden until the user starts a search."""

    BINDINGS: ClassVar[list[BindingType]] = [bind("enter,down", "app.focus_next")]

    def __init__(self) -> None:
        super().__init__(placeholder=_EXAMPLES, classes="pane", select_on_focus=False)
        self.border_title, self.display = "Search", False

    def check_consume_key(self, key: str, character: str | None) -> bool:
        # Textual gives no character for "slash", so the global search key would take a typed `/`.
        return key == "slash" or super().check_consume_key(key, character)

    @property
    def query_text(self) -> str:
        """The query that is typed in, or an empty string while the box is hidden."""
        return self.value.strip() if self.display else ""


class ViewsPage(TrackPage):
    """A tree of one view's groups beside a table of the current group's tracks or of a search."""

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
            editing = ("r", "rename"), ("J", "merge"), ("K", "split"), ("U", "put under")
            learned = self.groups.hierarchy and self.groups.hierarchy.learned
            group_hints = *(editing if learned else ()), ("m", "move"), ("f", "file")
            other = ("u", "undo"), ("P", "playlist"), ("E", "export")
            return ("/", "search"), ("p", "play"), *group_hints, *other
        teaching_hints = ("m", "move"), ("f", "file"), ("e", "mood"), ("u", "undo")
        other_hints = ("o", "sort"), ("v", "mark"), ("P", "playlist"), ("d", "to MPD")
        return ("/", "search"), ("enter", "play"), ("s", "similar"), *teaching_hints, *other_hints

    def selection(self) -> Selection | None:
        if self.groups.has_focus and (group := self.groups.group):
            ids = self.table.items if self._listed and self._listed.group == group else ()
            return Selection(group.node.name if group.node.parent else "All tracks", ids, group)
        return super().selection()

    def whole_list(self) -> Selection | None:
        listing = self._listing()
        if listing.query and not self.table.marked:
            return Search(listing.query, order=listing.order, descending=listing.descending)
        return self.selection()

    def show_details(self) -> None:
        self.details.show(self.selection() if self.groups.has_focus else self.table.track)

    def on_descendant_focus(self) -> None:
        self.show_details()

    def switch(self, view: str, track: int | None) -> None:
        """Show a view with the cursor on the group that holds `track`.

        If no track is given, or the user was just looking at "All tracks", it opens at the top.
        """
        at_top = self.groups.has_focus and self.groups.cursor == 0 and track == self.table.current
        self.view = view
        self._close_search()
        self._switch(None if at_top else track)

    @exclusive_job
    async def _switch(self, track: int | None) -> None:
        tree, group = await self.session.read(self._locate, self.view, track)
        self.groups.reveal(tree, group)
        self.groups.border_title = styled.plain(tree.name.capitalize())
        if tree.learned:
            self.session.view = tree.name
        await self._list(track or self.table.current)

    def _locate(self, view: str, track: int | None) -> tuple[Hierarchy, int]:
        """Return a view's hierarchy and the id of the group that holds `track`, or of the root."""
        tree = self._tree(view)
        return tree, browsing.group_of(self.library, tree.view, track) if track else tree.root.id

    def _tree(self, view: str) -> Hierarchy:
        """Return a view's hierarchy, from a cache unless the view has changed."""
        current, cached = self.library.view(view), self._trees.get(view)
        if cached is None or (cached.view, cached.revision) != (current.id, current.revision):
            cached = self._trees[view] = hierarchy(self.library, view)
        return cached

    async def load(self) -> None:
        self._switch(None)
        await asyncio.sleep(PREFETCH_AFTER_S)
        for view in await self.session.read(views.every, self.library):
            await self.session.read(self._tree, view.name)

    async def reload(self) -> None:
        tree = await self.session.read(self._tree, self.view)
        if self.groups.hierarchy and self.groups.hierarchy.name == tree.name:
            self.groups.update_tree(tree)
            await self._list(None, keep_cursor=True)

    def _listing(self) -> _Listing:
        query, table = self.search.query_text, self.table
        group = None if query else self.groups.group
        return _Listing(query, group, table.order or "artist", table.descending)

    async def _list(self, track: int | None, *, keep_cursor: bool = False) -> None:
        """Fill the table for the current search or group, with the cursor on `track` or the top.

        With `keep_cursor`, a cursor that has the focus or has been moved stays on its track.
        """
        listing, table = self._listing(), self.table
        ids = await self.session.read(
            browsing.find,
            self.library,
            listing.query,
            within=listing.group,
            order=listing.order,
            descending=listing.descending,
        )
        if listing != self._listing():  # the user has typed or moved during the read
            self._relist()
            return
        self._listed = listing
        names = (
            [node.name for node in listing.group.node.path_from_root()]
            if listing.group
            else ["Found"]
        )
        legend = "● filed  ○ suggested  " if ids else ""
        self.set_titles(" › ".join(names) or "All tracks", legend + counted(len(ids), "track"))
        table.empty_text = self._empty_text(listing.query)
        if keep_cursor and (table.cursor or table.has_focus):
            self.list_tracks(ids)
        else:
            self.list_tracks(ids, ids.index(track) if track in ids else 0)

    @exclusive_job
    async def _relist(self, track: int | None = None) -> None:
        await self._list(track)

    def _empty_text(self, query: str) -> str:
        if query:
            return "Nothing matches. Esc clears the search, and ? lists its fields."
        root = styled.abbreviate_home(self.library.root)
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
        """Unmark tracks, or else close the search, or else focus the groups. Never close."""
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

    @on(CursorMoved, "GroupTree")
    def _group_changed(self) -> None:
        self._close_search()
        self._relist()

    @on(RowChosen, "GroupTree")
    def _group_chosen(self) -> None:
        self.screen.set_focus(self.table)
