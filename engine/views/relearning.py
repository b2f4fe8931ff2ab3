"""Relearning: fitting a view's model and tree again from all its tracks and lessons.

This is slow, so it runs in a child process while the engine keeps updating the views.
"""

from contextlib import closing
from functools import partial
from operator import attrgetter

from ...learning import pipeline
from ...learning.weighted_space import WeightedSpace
from ...storage import facts
from ...storage.database import Database
from ...storage.derived import groups, views
from ...storage.derived.views import Report, View
from ...storage.scanned import files
from ..learner_errors import LearnerError, failure_message
from ..model import (
    StoredModel,
    ViewData,
    delete_unused_vector_files,
    find_recordings,
    has_usable_model,
    incomplete_facets,
    read_corpus,
    read_genres,
    serialise_model,
    sound_facets_of,
)
from ..options import Options
from ..state_dirs import StateDirs
from . import fixed_views, group_names, lesson_effects, tree_storage
from .suggestion_storage import store_suggestions
from .update import update_views

# A tree is provisional if the tracks awaiting analysis exceed this share of those that it was
# fitted on. It then says too little about the library for the next tree to be kept close to it.
PROVISIONAL_SHARE = 0.25
# At most this many misplaced tracks are stored, the clearest first, which keeps the report small.
MAX_MISPLACED = 200


def relearn(state_dirs: StateDirs, options: Options, view_ids: list[int]) -> None:
    """Search for duplicate recordings, and then relearn each of the views.

    A step that fails does not stop the others. The first failure is raised at the end, as a
    `LearnerError`.
    """
    failures = []
    with closing(Database(state_dirs.database)) as db:
        # The files that this run replaces are left for the next one to delete, since a reader may
        # be about to open them.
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
    """Fit a view on a snapshot of the database, and then switch the view to the result.

    No lock is held during the fit. The switch sets the view back to the snapshot's tick and updates
    it in the same transaction, so lessons that arrived meanwhile are applied with the new model.
    """
    if _keep_model_until_reanalysed(db, state_dirs, view_id):
        return
    with db.reading():
        tick = facts.count(db, "tick")
        if (view := views.find(db, view_id)) is None:
            return
        view_data = ViewData(db, view)
        corpus = read_corpus(db, view_data, options)
        genres = read_genres(db, view_data, corpus, options)
        pending = files.state_counts(db).get("pending", 0)
    if not len(corpus):
        with db.writing():
            views.set_vector_file(db, view.id, None, tick)
            update_views(db, state_dirs)  # for the changes made since the snapshot
        return
    previous = None if view.report.provisional else view_data.tree()
    learned = pipeline.learn(corpus, previous, genres=genres.evidence, method=str(view.method))
    model = learned.model
    stored_model = StoredModel.write(state_dirs, model, view_data.ids, learned.space)
    spellings = {key: genres.spellings[key] for key in learned.trusted_genres}
    names = group_names.name_groups(db, view_data, learned.tree, spellings, keep_names=False)

    with db.writing():
        if not _settings_unchanged(db, view):
            return
        keys_before = {group.key for group in view_data.groups.values()}
        view_data.read_groups(db)  # updates may have changed them during the fit
        group_ids = tree_storage.store_tree(db, view_data, learned.tree, names)
        # A group that the user named during the fit keeps its id when that lesson is applied again.
        for group in view_data.groups.values():
            if group.key and group.key not in keys_before:
                groups.set_key(db, view.id, group.id, group.key)
        space = WeightedSpace(learned.space, model.weights)
        store_suggestions(db, view_data, corpus, space, learned.suggestions, group_ids, None)
        tree_storage.store_overruled(db, view_data, learned.overruled)
        lesson_effects.store_final(db, view_data, corpus, learned.tree, tick)
        misplaced = learned.misplaced[:MAX_MISPLACED].tolist()
        report = Report(
            facets=model.facet_shares(),
            sources=model.source_trust,
            genres=spellings,
            accuracy=learned.accuracy,
            misplaced=tuple(
                (int(view_data.ids[row]), group_ids[view_data.folder_keys[folder]])
                for row, folder in misplaced
            ),
            track_count=len(corpus),
            provisional=pending > PROVISIONAL_SHARE * len(corpus),
            vectors=stored_model.file.extent,
        )
        views.set_model(db, view.id, serialise_model(model), report)
        had_model = views.by_id(db, view.id).vector_file is not None
        views.set_vector_file(db, view.id, stored_model.file.path.name, tick)
        update_views(db, state_dirs)
        if view.id == views.LEARNED and not had_model:
            fixed_views.spread_mood_corrections(db, state_dirs)


def _keep_model_until_reanalysed(db: Database, state_dirs: StateDirs, view_id: int) -> bool:
    """Count a view's model as current if tracks lack one of its facets. Say whether they do.

    The model that it has is better than one without that facet, and updates still show lessons.
    The end of the reanalysis makes the view due again.
    """
    tick, view = facts.count(db, "tick"), views.find(db, view_id)
    if view is None or view.report.provisional or not has_usable_model(state_dirs, view):
        return False
    if incomplete := incomplete_facets(db, sound_facets_of(view)):
        views.set_learned(db, view.id, tick)
    return bool(incomplete)


def _settings_unchanged(db: Database, view: View) -> bool:
    """Return whether the view still exists, with the settings that it had when it was read."""
    settings, current = attrgetter("method", "facets", "albums"), views.find(db, view.id)
    return current is not None and settings(current) == settings(view)
