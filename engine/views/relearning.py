"""The slow speed of learning: refitting every view that is behind, in a process of its own."""

from contextlib import closing
from functools import partial

from ...learning import pipeline
from ...storage import facts
from ...storage.database import Database
from ...storage.derived import views
from ...storage.derived.views import Report, View
from ...storage.scanned import files
from ..learner_errors import LearnerError, failure_message
from ..model import (
    StoredModel,
    ViewData,
    delete_unused_vector_files,
    find_recordings,
    read_corpus,
    serialise_model,
)
from ..options import Options
from ..state_dirs import StateDirs
from . import group_names, tree_storage
from .update import update_views

# A tree that was fitted while this share of the library was unheard is not worth holding still.
PROVISIONAL_SHARE = 0.25
# The misplaced tracks that are kept for showing, surest first.
MISPLACED_KEPT = 200


def relearn(state_dirs: StateDirs, options: Options, view_ids: list[int]) -> None:
    """Relearn views. A step that fails does not stop the others, and is raised at the end."""
    failures = []
    with closing(Database(state_dirs.database)) as db:
        # The last generation outlives this run, since a reader may be about to open it.
        delete_unused_vector_files(state_dirs, {view.vector_file for view in views.every(db)})
        refits = (partial(_relearn_view, db, state_dirs, options, view_id) for view_id in view_ids)
        for step in (partial(find_recordings, db), *refits):
            try:
                step()
            except Exception as error:
                failures.append(error)
    if failures:
        raise LearnerError(failure_message(failures[0])) from failures[0]


def _relearn_view(db: Database, state_dirs: StateDirs, options: Options, view_id: int) -> None:
    with db.reading():
        tick = facts.count(db, "tick")
        view = next((view for view in views.every(db) if view.id == view_id), None)
        if view is None:
            return
        view_data = ViewData(db, view)
        corpus, facet_versions = read_corpus(db, view_data, options)
        unheard = files.state_counts(db).get("pending", 0)
    if not len(corpus):
        with db.writing():
            views.set_vector_file(db, view.id, None, tick)
            update_views(db, state_dirs)  # whatever came since
        return
    previous = None if view.report.provisional else view_data.tree()
    learned = pipeline.learn(corpus, previous, method=str(view.method))
    model = learned.model
    stored_model = StoredModel.write(state_dirs, model, view_data.ids, learned.space)
    names = group_names.names_for(db, view_data, learned.tree, keep=False)

    with db.writing():
        if not _still_wanted(db, view):
            return
        view_data.read_groups(db)
        group_of = tree_storage.store_tree(db, view_data, learned.tree, names)
        tree_storage.store_suggestions(db, view_data, corpus, learned.suggestions, group_of, None)
        tree_storage.store_overruled(db, view_data, learned.overruled)
        misplaced = learned.misplaced[:MISPLACED_KEPT].tolist()
        report = Report(
            facets=model.facet_shares(),
            sources=model.source_weights(),
            facet_versions=facet_versions,
            accuracy=learned.accuracy,
            misplaced=tuple(
                (int(view_data.ids[r]), group_of[view_data.keys[f]]) for r, f in misplaced
            ),
            track_count=len(corpus),
            provisional=unheard > PROVISIONAL_SHARE * len(corpus),
            vectors=stored_model.file.extent,
        )
        views.set_model(db, view.id, serialise_model(model), report)
        views.set_vector_file(db, view.id, stored_model.file.path.name, tick)
        update_views(db, state_dirs)


def _still_wanted(db: Database, view: View) -> bool:
    """Say whether the view has been neither removed nor set up differently meanwhile."""
    return any(
        (now.id, now.method, now.facets, now.albums)
        == (view.id, view.method, view.facets, view.albums)
        for now in views.every(db)
    )
