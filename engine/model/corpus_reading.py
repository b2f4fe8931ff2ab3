"""Building a view's corpus, which is the learner's input, from features or from a stored model."""

from typing import NamedTuple

from ...audio.facets import DEFAULT_FACETS, FACET_VERSIONS
from ...learning.corpus import Corpus
from ...storage.database import Database
from ..options import EVIDENCE_SOURCES, Options
from .evidence import read_evidence_sources
from .feature_matrix import facets_of, read_features
from .stored_model import StoredModel
from .view_data import ViewData


class VersionedCorpus(NamedTuple):
    """A corpus, and the version of each audio facet in it."""

    corpus: Corpus
    facet_versions: dict[str, int]


def read_corpus(db: Database, view_data: ViewData, options: Options) -> VersionedCorpus:
    """Return all that a view's model is fitted on: the stored features and the other evidence.

    While tracks are being analysed again after an upgrade, it holds only the facets whose current
    version every track has.
    """
    chosen = view_data.view.facets or (*DEFAULT_FACETS, *EVIDENCE_SOURCES.values())
    facet_versions = {name: FACET_VERSIONS[name] for name in chosen if name in FACET_VERSIONS}
    features = read_features(db, view_data.ids, facet_versions)
    if 0 < len(features.complete_facets) < len(facet_versions):
        facet_versions = {name: facet_versions[name] for name in features.complete_facets}
        features = read_features(db, view_data.ids, facet_versions)
    source_names = [name for name in options.sources if EVIDENCE_SOURCES[name] in chosen]
    sources = read_evidence_sources(db, view_data.tracks, source_names)
    corpus = view_data.corpus(features.vectors, facets_of(facet_versions), sources)
    return VersionedCorpus(corpus, facet_versions)


def corpus_in_model_space(view_data: ViewData, stored_model: StoredModel) -> Corpus:
    """Return a view's corpus with the vectors of its fitted model instead of the raw features."""
    space = stored_model.space(rows=int(view_data.ids.max(initial=0)) + 1)
    return view_data.corpus(space[view_data.ids], stored_model.model.facets)
