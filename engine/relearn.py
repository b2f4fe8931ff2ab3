"""The slow speed of learning: refitting every view that is behind, in a process of its own."""

from contextlib import closing
from functools import partial

import numpy as np

from ..audio.families import FACETS
from ..audio.fingerprint import same_recordings
from ..learning import pipeline
from ..learning.corpus import Corpus
from ..storage import analyses, arrays, facts, files, views
from ..storage.database import Database
from ..storage.views import Report, View
from . import generations, naming, trees
from .generations import VERSIONS, Generation
from .home import Home
from .learner_errors import LearnerError, describe
from .options import SOURCES, Options
from .place import place
from .snapshot import Snapshot, facets_of, read_vectors
from .sources import read_sources

# A tree that was fitted while this share of the library was unheard is not worth holding still.
PROVISIONAL_SHARE = 0.25
# The misplaced tracks that are kept for showing, surest first.
MISPLACED_KEPT = 200


def relearn(home: Home, options: Options, view_ids: list[int]) -> None:
    """Relearn views. A step that fails does not stop the others, and is raised at the end."""
    failures = []
    with closing(Database(home.database)) as db:
        # The last generation outlives this run, since a reader may be about to open it.
        generations.sweep(home, {view.generation for view in views.every(db)})
        refits = (partial(_relearn_view, db, home, options, view_id) for view_id in view_ids)
        for step in (partial(find_recordings, db), *refits):
            try:
                step()
            except Exception as error:
                failures.append(error)
    if failures:
        raise LearnerError(describe(failures[0])) from failures[0]


def find_recordings(db: Database) -> None:
    """Find the tracks that are one recording, if anything has been heard since the last time."""
    with db.reading():
        heard = facts.count(db, "analyses_run")
        if heard == facts.count(db, "recordings_known"):
            return
        ids, analysis, milliseconds, known = arrays.sounds(db)
        prints, whole = read_vectors(db, ids, {"fingerprint": VERSIONS["fingerprint"]})
    if not whole or not len(ids):
        return
    labels = same_recordings(prints, milliseconds / 1000)
    _, first, copy = np.unique(labels, return_index=True, return_inverse=True)
    recordings = analysis[first][copy]
    new = recordings != known
    with db.writing():
        analyses.set_recordings(
            db, dict(zip(ids[new].tolist(), recordings[new].tolist(), strict=True))
        )
        facts.set_count(db, "recordings_known", heard)


def read_corpus(
    db: Database, snapshot: Snapshot, options: Options
) -> tuple[Corpus, dict[str, int]]:
    """Return a view's corpus from the stored features, and the versions of the families in it.

    During an upgrade it holds only the families that every track already has.
    """
    chosen = snapshot.view.facets or (*FACETS, *SOURCES.values())
    families = {name: VERSIONS[name] for name in chosen if name in VERSIONS}
    vectors, whole = read_vectors(db, snapshot.ids, families)
    if whole and len(whole) < len(families):
        families = {name: families[name] for name in whole}
        vectors, _ = read_vectors(db, snapshot.ids, families)
    names = [name for name in options.sources if SOURCES[name] in chosen]
    sources = read_sources(db, snapshot.tracks, names)
    return snapshot.corpus(vectors, facets_of(families), sources), families


def _relearn_view(db: Database, home: Home, options: Options, view_id: int) -> None:
    with db.reading():
        tick = facts.count(db, "tick")
        view = next((view for view in views.every(db) if view.id == view_id), None)
        if view is None:
            return
        snapshot = Snapshot(db, view)
        corpus, families = read_corpus(db, snapshot, options)
        unheard = files.state_counts(db).get("pending", 0)
    if not len(corpus):
        with db.writing():
            views.set_generation(db, view.id, None, tick)
            place(db, home)  # whatever came since
        return
    previous = None if view.report.provisional else snapshot.tree()
    learned = pipeline.learn(corpus, previous, method=str(view.method))
    model = learned.model
    generation = Generation.write(home, model, snapshot.ids, learned.space)
    names = naming.names_for(db, snapshot, learned.tree, keep=False)

    with db.writing():
        if not _still_wanted(db, view):
            return
        snapshot.read_groups(db)
        group_of = trees.store_tree(db, snapshot, learned.tree, names)
        trees.store_suggestions(db, snapshot, corpus, learned.suggestions, group_of, None)
        trees.store_overruled(db, snapshot, learned.overruled)
        misplaced = learned.misplaced[:MISPLACED_KEPT].tolist()
        report = Report(
            facets=model.facet_shares(),
            sources=model.source_weights(),
            families=families,
            accuracy=learned.accuracy,
            misplaced=tuple(
                (int(snapshot.ids[r]), group_of[snapshot.keys[f]]) for r, f in misplaced
            ),
            described=len(corpus),
            provisional=unheard > PROVISIONAL_SHARE * len(corpus),
            vectors=generation.file.extent,
        )
        views.set_model(db, view.id, generations.packed(model), report)
        views.set_generation(db, view.id, generation.file.path.name, tick)
        place(db, home)


def _still_wanted(db: Database, view: View) -> bool:
    """Say whether the view has been neither removed nor set up differently meanwhile."""
    return any(
        (now.id, now.method, now.facets, now.albums)
        == (view.id, view.method, view.facets, view.albums)
        for now in views.every(db)
    )
