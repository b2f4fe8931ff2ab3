"""Adding, setting up and removing views."""

from collections.abc import Sequence

from ...audio.facets import DEFAULT_FACETS
from ...engine.options import SOURCES
from ...learning.methods import VIEW_METHODS
from ...storage.derived import views
from ...storage.derived.views import View
from ...storage.errors import TunetreeError
from .. import engine_requests
from ..library import Library

__all__ = ["VIEW_METHODS", "View"]

MAX_NAME = 40
ALL_FACETS = (*DEFAULT_FACETS, *dict.fromkeys(SOURCES.values()))
PAPER = "paper"  # the k-means paper's 35 features, which stand alone


def every(library: Library) -> list[View]:
    return views.every(library.db)


def _facets(names: Sequence[str]) -> tuple[str, ...]:
    chosen = set()
    for name in names:
        matches = [f for f in (*ALL_FACETS, PAPER) if f.startswith(name.strip().lower() or " ")]
        if len(matches) != 1:
            raise TunetreeError(f"`{name}` is no facet; use {', '.join(ALL_FACETS)} or {PAPER}")
        chosen.add(matches[0])
    if chosen == {PAPER}:
        return (PAPER,)
    if PAPER in chosen or (chosen and chosen.isdisjoint(DEFAULT_FACETS)):
        raise TunetreeError(f"a view needs `{PAPER}` alone, or one of {', '.join(DEFAULT_FACETS)}")
    return tuple(facet for facet in ALL_FACETS if facet in chosen)


def add(
    library: Library,
    name: str,
    *,
    method: str = "default",
    facets: Sequence[str] = (),
    albums: bool = True,
) -> None:
    """Add a learned view, with its own lessons and metric. It ignores the folders."""
    if not 0 < len(name.strip()) <= MAX_NAME or not name.isprintable():
        raise TunetreeError(f"a view's name needs 1 to {MAX_NAME} printable characters")
    with library.db.writing():
        if any(view.name.casefold() == name.casefold() for view in every(library)):
            raise TunetreeError(f"there is already a view `{name}`; choose another name")
        views.add(library.db, name, method, _facets(facets), albums)
    engine_requests.wait_for(library, "relearn")


def configure(
    library: Library,
    name: str,
    *,
    method: str | None = None,
    facets: Sequence[str] | None = None,
    albums: bool | None = None,
) -> None:
    """Change how a learned view learns. Its lessons stay."""
    view = library.learned_view(name)
    views.configure(
        library.db,
        view.id,
        method or str(view.method),
        view.facets if facets is None else _facets(facets),
        view.albums if albums is None else albums,
    )
    engine_requests.wait_for(library, "relearn")


def remove(library: Library, name: str) -> None:
    """Remove an added view, with its lessons."""
    view = library.view(name)
    if view.id in views.BUILT_IN:
        raise TunetreeError(f"the {name} view is built in; only added views can be removed")
    views.remove(library.db, view.id)
