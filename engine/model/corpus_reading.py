"""Reading everything that a view learns from: the stored features and the other evidence."""

from ...audio.facets import DEFAULT_FACETS, FACET_VERSIONS
from ...learning.corpus import Corpus
from ...storage.database import Database
from ..options import SOURCES, Options
from .evidence import read_evidence_sources
from .view_data import ViewData, facets_of, read_vectors


def read_corpus(
    db: Database, view_data: ViewData, options: Options
) -> tuple[Corpus, dict[str, int]]:
    """Return a view's corpus from the stored features, and the versions of the families in it.

    During an upgrade it holds only the families that every track already has.
    """
    chosen = view_data.view.facets or (*DEFAULT_FACETS, *SOURCES.values())
    facet_versions = {name: FACET_VERSIONS[name] for name in chosen if name in FACET_VERSIONS}
    vectors, whole = read_vectors(db, view_data.ids, facet_versions)
    if whole and len(whole) < len(facet_versions):
        facet_versions = {name: facet_versions[name] for name in whole}
        vectors, _ = read_vectors(db, view_data.ids, facet_versions)
    names = [name for name in options.sources if SOURCES[name] in chosen]
    sources = read_evidence_sources(db, view_data.tracks, names)
    return view_data.corpus(vectors, facets_of(facet_versions), sources), facet_versions
