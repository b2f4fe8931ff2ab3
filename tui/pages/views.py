"""The first page, which shows a view's tree of groups, their tracks and the search box."""

import asyncio
from collections.abc import Hashable
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Input

from ...conventions.spelling import capitalised
from ...library.browse import browsing, saved_searches
from ...library.browse.hierarchies import Hierarchy
from ...library.browse.saved_searches import SavedSearch
from ...library.organise import views
from ...library.wording import printable
from .. import styled
from ..actions import searches
from ..session import Search, Selection, Session
from ..threads import exclusive_job
from ..type_ahead import bind, wait_for
from ..widgets.album_table import AlbumTable
from ..widgets.card import Card, prose
from ..widgets.group_tree import GroupTree
from ..widgets.row_list import CursorMoved, RowChosen
from ..widgets.search_box import SearchBox
from ..widgets.track_table import SIGN_LEGEND, TrackTable
from .base import Hints, TrackPage
from .view_listings import Listing, ListingReader, Preferences, Request

PREFETCH_AFTER_S = 1.0  # the other views are read in advance once the first is surely drawn

_SEARCH_HINTS = ("enter", "to the results"), ("ctrl+s", "save"), ("escape", "clear")
_SAVED_HINTS = ("e", "edit"), ("r", "rename"), ("X", "remove"), ("P", "playlist"), ("E", "export")
_RESHAPING_HINTS = ("r", "rename"), ("J", "merge"), ("K", "split"), ("U", "put under")
_GROUP_HINTS = ("m", "move"), ("f", "file"), ("u", "undo"), ("P", "playlist"), ("E", "export")
# A terminal of 80 columns shows the first four.
_TRACK_HINTS = (
    ("m", "move"), ("f", "file"), ("B", "queue"), ("F", "radio"), ("s", "similar"), ("e", "mood"),
    ("u", "undo"), ("*", "stars"), ("o", "sort"), ("C", "columns"), ("b", "albums or tracks"),
    ("v", "mark"), ("P", "playlist"), ("d", "to MPD"),
)  # fmt: skip


class _Place(NamedTuple):
    """Where the user is: the pane that has the focus, and the track under the table's cursor."""

    focused: Widget | None
    track: int | None


class ViewsPage(TrackPage):
    """A tree of one view's groups beside a table of the current group's tracks or of a search."""

    table: AlbumTable
    # These keys work only on a saved search, and are otherwise the global ones.
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("r", "on_saved('rename')"),
        bind("e", "on_saved('edit')"),
        bind("X,delete", "on_saved('remove')"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.view = "learned"
        self.groups, self.search, self.table = GroupTree(session), SearchBox(), AlbumTable(session)
        self._remedy = Card(id="remedy")
        self._remedy.display = False
        self._reader, self._preferences = ListingReader(self.library), Preferences()
        self._listed: Listing | None = None
        self.has_listed = asyncio.Event()  # set once the table has been filled
        self._list_arrived = asyncio.Event()  # set each time that it is filled
        self._awaited: tuple[str, Hashable] | None = None  # the view and list that a key waited for
        self._drawn_hints: Hints = ()
        self._edited: SavedSearch | None = None  # the saved search whose query is in the box
        self._before_search = _Place(self.groups, None)

    def lists(self) -> ComposeResult:
        yield self.groups
        yield Vertical(self.search, self._remedy, self.table)

    def hints(self) -> Hints:
        if self.search.has_focus:
            return _SEARCH_HINTS
        if self._saved_under_cursor:
            return ("/", "search"), ("p", "play"), ("F", "radio"), *_SAVED_HINTS
        if self.groups.has_focus:
            learned = self.groups.hierarchy and self.groups.hierarchy.learned
            reshaping = _RESHAPING_HINTS if learned else ()
            return ("/", "search"), ("p", "play"), ("F", "radio"), *reshaping, *_GROUP_HINTS
        saving = [("ctrl+s", "save search")] if self.search.query_text else []
        return ("/", "search"), ("enter", "play"), *self.table.hints(), *saving, *_TRACK_HINTS

    @property
    def _saved_under_cursor(self) -> SavedSearch | None:
        return self.groups.saved if self.groups.has_focus else None

    def binds(self, key: str) -> bool:
        return bool(self._saved_under_cursor) and super().binds(key)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "on_saved" or bool(self._saved_under_cursor)

    async def catch_up(self) -> None:
        """Wait for another view's groups, or for another list if the table has the focus."""
        if not (self._listed and self.groups.hierarchy):
            return
        subject = self._request().subject
        is_behind = self.groups.hierarchy.name != self.view or (
            self.table.has_focus and self._listed.request.subject != subject
        )
        # A list that cannot be read holds back only one key.
        if is_behind and self._awaited != (self.view, subject):
            self._awaited = self.view, subject
            self._list_arrived.clear()
            await wait_for(self._list_arrived)

    def selection(self) -> Selection | None:
        if not self.groups.has_focus or (source := self.groups.saved or self.groups.group) is None:
            return super().selection()
        ids = self.table.listed if self._listed and self._listed.request.source == source else ()
        if isinstance(source, SavedSearch):
            return Selection(source.name, ids, saved=source)
        return Selection(source.node.name if source.node.parent else "All tracks", ids, source)

    def whole_list(self) -> Selection | None:
        query, listed = self.search.query_text, self._listed
        if not query or self.table.marked:
            return self.selection()
        if listed and listed.request == self._request() and listed.results.approximation:
            return Selection(query, self.table.listed)
        return self._search(query)

    def _search(self, query: str) -> Search:
        request = self._request()
        return Search(query.strip(), order=request.order, descending=request.descending)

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
        await self._show_saved_searches()
        tree, group = await self.session.read(self._locate, self.view, track)
        self.groups.reveal(tree, group)
        self.groups.border_title = styled.plain(capitalised(tree.name))
        if tree.learned:
            self.session.view = tree.name
        await self._list(track or self.table.current)

    def _locate(self, view: str, track: int | None) -> tuple[Hierarchy, int]:
        """Return a view's hierarchy and the id of the group that holds `track`, or of the root."""
        tree = self._reader.tree(view)
        return tree, browsing.group_of(self.library, tree.view, track) if track else tree.root.id

    async def load(self) -> None:
        self._switch(None)
        await asyncio.sleep(PREFETCH_AFTER_S)
        await self.session.read(self._reader.albums)
        for view in await self.session.read(views.every, self.library):
            await self.session.read(self._reader.tree, view.name)

    async def reload(self) -> None:
        tree = await self.session.read(self._reader.tree, self.view)
        await self._show_saved_searches()
        if self.groups.hierarchy and self.groups.hierarchy.name == tree.name:
            self.groups.update_tree(tree)
            await self._list(None, keep_cursor=True)

    async def _show_saved_searches(self) -> None:
        self.groups.update_searches(await self.session.read(saved_searches.every, self.library))

    def _request(self) -> Request:
        source = self.search.query_text or self.groups.saved or self.groups.group or ""
        return self._preferences.request(source)

    async def _list(self, track: int | None, *, keep_cursor: bool = False) -> None:
        """Fill the table for the current search or group, with the cursor on `track` or the top.

        With `keep_cursor`, a cursor that has the focus or has been moved stays on its track.
        """
        request, table = self._request(), self.table
        listing = await self.session.read(self._reader.listing, request)
        if request != self._request():  # the user has typed or moved during the read
            self._relist()
            return
        self._listed = listing
        table.order, table.descending = request.order, request.descending
        table.kept_fields = listing.searched_fields
        table.empty_text = listing.empty_text(self.library.root)
        if keep_cursor and (table.cursor or table.has_focus or table.opened_album):
            table.update_listing(listing.results.ids, listing.rows)
        else:
            opens = table.has_focus and not table.on_album
            table.show_listing(listing.results.ids, listing.rows, track, opens=opens)
        self.search.mark(listing.results.faults if self.search.display else ())
        self._remedy.display = bool(listing.remedy)
        self._remedy.show([prose(listing.remedy, styled.WARNING)])
        self._describe()
        self._awaited = None
        self._list_arrived.set()
        self.call_after_refresh(self.has_listed.set)

    @on(AlbumTable.Changed)
    def _describe(self) -> None:
        """Show the titles, the details and the keys for what the table holds."""
        if listing := self._listed:
            legend = SIGN_LEGEND if listing.results.ids else ""
            title = " › ".join(filter(None, (listing.title, self.table.opened_album)))
            self.set_titles(title, legend + listing.size)
        self.call_after_refresh(self.show_details)  # Reading them would slow the table's drawing.
        if (hints := self.hints()) != self._drawn_hints:
            self._drawn_hints = hints
            self.post_message(self.HintsChanged())

    @exclusive_job
    async def _relist(self, track: int | None = None) -> None:
        await self._list(track)

    def open_search(self, editing: SavedSearch | None = None) -> None:
        """Focus the search box. If it was hidden, it starts empty or with the query to edit."""
        if not self.search.display:
            self.search.value = printable(editing.query) if editing else ""
            self.search.display = True
            self.search.action_end()
            self._edited = editing
            self._before_search = _Place(self.screen.focused, self.table.current)
            self._preferences.start_list(like=editing)
        self.screen.set_focus(self.search)

    def _close_search(self) -> None:
        if self.search.has_focus:
            self.screen.set_focus(self.table)
        self.search.display = False
        self._preferences.start_list()

    def back(self) -> bool:
        """Unmark tracks, leave an album, close the search or focus the groups. Never close."""
        if self.unmark() or (self.table.has_focus and self.table.close_album()):
            return True
        if self.search.display:
            picked = None if self.search.has_focus else self.table.current
            place = _Place(self.table, picked) if picked else self._before_search
            self._close_search()
            self.screen.set_focus(place.focused)
            self._relist(place.track)
        else:
            self.screen.set_focus(self.groups)
        return True

    @exclusive_job
    async def toggle_albums(self) -> None:
        """Switch between albums and tracks, for every list of the kind that is shown."""
        table = self.table
        wanted = not (table.shows_albums or table.opened_album)
        if wanted and not await self.session.read(self._reader.has_albums, table.listed):
            self.session.say("There is no whole album here")
            return
        self._preferences.show_albums(self._request().source, wanted)
        await self._list(table.current)
        table.close_album()

    async def save_search(self) -> None:
        """Save the search in the box under a name, and put the cursor on it."""
        if not (query := self.search.query_text):
            self.session.say("Search with / first, and then ctrl+s saves that search")
        elif saved := await searches.save(self.session, self._search(query), self._edited):
            self._close_search()
            await self._show_saved_searches()
            self.groups.reveal_search(saved)
            self.screen.set_focus(self.groups)
            self._relist()

    def action_on_saved(self, action: str) -> None:
        if (saved := self.groups.saved) and action == "edit":
            self.open_search(editing=saved)
        elif saved:
            run = searches.rename if action == "rename" else searches.remove
            self.session.start_asking(self, lambda: run(self.session, saved))

    @on(Input.Changed)
    def _query_changed(self) -> None:
        self._relist()

    @on(TrackTable.Sorted)
    def _sorted(self, message: TrackTable.Sorted) -> None:
        self._preferences.sort(message.order, message.descending)
        self._relist()

    @on(CursorMoved, "GroupTree")
    def _group_changed(self) -> None:
        self._close_search()
        self._relist()

    @on(RowChosen, "GroupTree")
    def _group_chosen(self) -> None:
        self.screen.set_focus(self.table)
