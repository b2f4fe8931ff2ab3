"""Reading what the first page lists: the tracks or the albums of a group or of a search."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ...library import Library
from ...library.browse import browsing, query_language, saved_searches, searching
from ...library.browse.albums import AlbumIndex, AlbumRows
from ...library.browse.browsing import Order
from ...library.browse.hierarchies import Hierarchy, hierarchy
from ...library.browse.saved_searches import SavedSearch
from ...library.browse.searching import Results
from ...library.wording import counted
from .. import styled
from ..session import Group

# Albums can be rows only in these orders, since any other tells the tracks of an album apart.
_ALBUM_ORDERS = ("artist", "album", "year", "genre", "added")

Kind = Literal["search", "everything", "group"]
Source = str | Group | SavedSearch  # a text is a query as it is typed


def _kind_of(source: Source) -> Kind:
    """Return the kind of list that a source gives. The user chooses albums or tracks for each."""
    if isinstance(source, str):
        return "search"
    return "everything" if isinstance(source, Group) and not source.node.parent else "group"


@dataclass(frozen=True)
class Request:
    """What is to be listed, and how."""

    source: Source
    order: Order | None  # None puts the best matches first
    descending: bool
    as_albums: bool | None  # None means only if it is mostly whole albums

    @property
    def subject(self) -> Hashable:
        """A key for what is listed, which stays the same when the library changes."""
        source = self.source
        return (source.tree.name, source.node.id) if isinstance(source, Group) else source


class Preferences:
    """How the user wants lists to be sorted, and which kinds of them are to show albums."""

    def __init__(self) -> None:
        self._usual: tuple[Order, bool] = "artist", False  # an order, and whether it descends
        # A saved search or a search by sound has an order, which holds until the user sorts it.
        self._for_this_list: tuple[Order | None, bool] | None = None
        self._as_albums: dict[Kind, bool] = {"search": False, "everything": False}

    def request(self, source: Source) -> Request:
        sort: tuple[Order | None, bool] = self._usual
        if isinstance(source, SavedSearch):
            ranks = query_language.ranks(source.query)
            sort = source.order or (None if ranks else "artist"), source.descending
        elif isinstance(source, str) and query_language.ranks(source):
            sort = None, False
        return Request(
            source, *(self._for_this_list or sort), self._as_albums.get(_kind_of(source))
        )

    def sort(self, order: Order | None, descending: bool) -> None:
        self._for_this_list = order, descending
        if order:
            self._usual = order, descending

    def start_list(self, like: SavedSearch | None = None) -> None:
        """Note that another list is shown, which may take its order from a saved search."""
        self._for_this_list = (like.order, like.descending) if like and like.order else None

    def show_albums(self, source: Source, wanted: bool) -> None:
        """Choose albums or tracks for every list of the same kind as `source`."""
        self._as_albums[_kind_of(source)] = wanted
        if wanted and self.request(source).order not in _ALBUM_ORDERS:
            self.sort("artist", False)


@dataclass(frozen=True)
class Listing:
    """The answer to a request. `rows` is None if it is listed by track."""

    request: Request
    results: Results
    rows: AlbumRows | None

    @property
    def title(self) -> str:
        source = self.request.source
        if isinstance(source, Group):
            return " › ".join(node.name for node in source.node.path_from_root()) or "All tracks"
        if isinstance(source, SavedSearch):
            return " · ".join(dict.fromkeys((source.name, source.query)))
        if self.results.approximation:
            return "Nothing matches, but these come close"
        return "Found" if self.request.order or self.request.descending else "Found, best first"

    @property
    def remedy(self) -> str:
        """How to mend a doubtful term of a typed query. An empty list has `empty_text` for that."""
        faults, is_typed = self.results.faults, isinstance(self.request.source, str)
        return faults[0].remedy if faults and is_typed and self.results.ids else ""

    @property
    def size(self) -> str:
        tracks = counted(len(self.results.ids), "track")
        return f"{tracks}, {counted(len(self.rows.albums), 'album')}" if self.rows else tracks

    @property
    def searched_fields(self) -> set[str]:
        source = self.request.source
        if isinstance(source, Group):
            return set()
        return query_language.named_fields(source if isinstance(source, str) else source.query)

    def empty_text(self, root: str) -> str:
        """Return what to show if there is no track. `root` is the music folder."""
        if self.results.faults:
            return f"Nothing matches. {self.results.faults[0].message}."
        if isinstance(self.request.source, SavedSearch):
            return "No track matches this search at present. Press e to edit it."
        if isinstance(self.request.source, str):
            return "Nothing matches. Esc clears the search, and ? lists its fields."
        folder = styled.abbreviate_home(root)
        return f"Looking for music in {folder}. Copy some there, and it shows up by itself."


class ListingReader:
    """A reader of views and listings, which keeps what is slow to read until its view changes.

    Use it from one thread only.
    """

    def __init__(self, library: Library) -> None:
        self._library = library
        self._trees: dict[str, Hierarchy] = {}
        self._albums: tuple[int, AlbumIndex] | None = None  # with the artist view's revision

    def tree(self, view: str) -> Hierarchy:
        current, cached = self._library.view(view), self._trees.get(view)
        if cached is None or (cached.view, cached.revision) != (current.id, current.revision):
            cached = self._trees[view] = hierarchy(self._library, view)
        return cached

    def albums(self) -> AlbumIndex:
        revision = self._library.view("artist").revision
        if self._albums is None or self._albums[0] != revision:
            self._albums = revision, AlbumIndex(self._library)
        return self._albums[1]

    def has_albums(self, ids: Sequence[int]) -> bool:
        """Return whether these tracks include a whole album."""
        return bool(self.albums().rows(ids).albums)

    def listing(self, request: Request) -> Listing:
        results, rows = self._results(request), None
        if request.as_albums is not False and request.order in _ALBUM_ORDERS:
            rows = self.albums().rows(results.ids)
            if not (rows.albums if request.as_albums else rows.is_mostly_albums):
                rows = None
        return Listing(request, results, rows)

    def _results(self, request: Request) -> Results:
        library, source = self._library, request.source
        order, descending = request.order, request.descending
        if isinstance(source, str):
            return searching.search(library, source, order=order, descending=descending)
        if isinstance(source, Group):
            # "All tracks" is the first list that is drawn, and must not wait for the index.
            if source.node.parent and order == "artist" and not descending:
                return Results(self.albums().in_order(browsing.members(library, *source)))
            return Results(
                browsing.find(library, within=source, order=order, descending=descending)
            )
        ids = saved_searches.tracks(library, replace(source, order=order, descending=descending))
        return Results(ids, saved_searches.faults(library, source.query))
