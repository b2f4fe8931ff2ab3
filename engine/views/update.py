"""The quick speed of learning: showing each change in every view, with the current models."""

import logging
import sqlite3
from dataclasses import replace

import numpy as np

from ...learning import pipeline
from ...storage import facts
from ...storage.database import Database
from ...storage.derived import groups, listings, suggestions, views
from ...storage.derived.views import View
from ...storage.queries.arrays import Ids
from ...storage.scanned import analyses, files
from ...storage.user_data import lessons
from ...storage.user_data.effects import Effect, WeightChange
from ..learner_errors import failure_message
from ..model import (
    StoredModel,
    VectorFile,
    Vectors,
    ViewData,
    read_user_groups,
    read_vectors,
    serialise_model,
    user_groups_of_tracks,
)
from ..state_dirs import StateDirs
from . import fixed_views, group_names, tree_storage

log = logging.getLogger(__name__)

# A lesson's effect names this many facets, those whose weights changed most.
WEIGHT_CHANGES_KEPT = 3


def update_views(db: Database, state_dirs: StateDirs) -> None:
    """Bring every view up to the latest tick. Call it within the transaction of the change.

    If the learner fails, the view is updated without its model and is due for relearning.
    """
    tick = facts.count(db, "tick")
    behind = [view.id for view in views.every(db) if view.updated < tick]
    faults, used_model = [], False
    # The listings come first, since the other views build on them.
    for view_id in sorted(behind, key=lambda view_id: view_id != views.ARTIST):
        view = views.by_id(db, view_id)
        try:
            with db.savepoint():
                used_model |= _update_view(db, state_dirs, view)
        except sqlite3.OperationalError:
            raise  # the database itself cannot be written
        except Exception as error:
            faults.append(f"learning failed in the view {view.name}: {failure_message(error)}")
            log.error(faults[-1], exc_info=not isinstance(error, OSError))
            # The mood view spreads corrections with the model of the main learned view.
            views.drop_vector_file(db, view.id if view.method else views.LEARNED)
            _update_view(db, state_dirs, views.by_id(db, view_id))
        views.set_updated(db, view_id, tick)
    if faults or used_model:
        facts.set_notice(db, "updating", faults[0] if faults else "")


def _update_view(db: Database, state_dirs: StateDirs, view: View) -> bool:
    """Show the changes that a view has not shown yet. Say whether its model updated them."""
    touched = files.touched_since(db, view.updated)
    groups.drop_missing(db, view.id)
    if view.method is None:
        fixed_views.update_fixed_view(db, state_dirs, view.id, touched)
    elif touched or facts.count(db, "lesson_tick") > view.updated:
        if stored_model := StoredModel.of(state_dirs, view):
            _update_with_model(db, view, stored_model, touched)
            return True
        views.drop_vector_file(db, view.id)
        _update_without_model(db, view, touched)
    return False


def _update_without_model(db: Database, view: View, touched: list[int]) -> None:
    """Without a model, each track goes where the user has put it, or else into the root."""
    destinations = read_user_groups(db, view.id)
    own = user_groups_of_tracks(db, view.id, destinations, touched)
    ways = {key: [d.step for d in destinations.way(key)] for key in set(own.values())}
    groups.set_paths(db, view.id, {track: ways[key] for track, key in own.items()})
    groups.prune(db, view.id)
    if view.id == views.LEARNED:
        suggestions.replace(db, touched, ())
    for lesson in lessons.without_effect(db, view.id):
        lessons.set_effect(db, lesson.id, Effect(applied=False))


def _update_with_model(
    db: Database, view: View, stored_model: StoredModel, touched: list[int]
) -> None:
    view_data = ViewData(db, view)
    undescribed = np.setdiff1d(np.array(touched, np.int64), view_data.ids)
    space, file = _updated_space(db, view_data, stored_model, undescribed)
    corpus = view_data.corpus(space, stored_model.model.facets)
    previous = view_data.tree()
    outdated = touched + analyses.copies_of(db, touched)
    if view.id == views.LEARNED:
        outdated += _affected_by_destinations(db, view_data)
    rows = np.union1d(view_data.rows(outdated), np.flatnonzero(previous.group < 0))
    updated = pipeline.update(stored_model.model, corpus, previous, rows, method=str(view.method))

    names = group_names.names_for(db, view_data, updated.tree, keep=True)
    group_of = tree_storage.store_tree(db, view_data, updated.tree, names, undescribed.tolist())
    tree_storage.store_suggestions(db, view_data, corpus, updated.suggestions, group_of, outdated)
    tree_storage.store_overruled(db, view_data, updated.overruled)
    report = replace(view.report, facets=updated.model.facet_shares(), vectors=file.extent)
    views.set_model(db, view.id, serialise_model(updated.model), report)
    _store_effects(db, view, updated)


def _affected_by_destinations(db: Database, view_data: ViewData) -> list[int]:
    """Return the tracks whose suggestions lead to what is gone, or that had nowhere to go."""
    before = {group.key: group.id for group in view_data.groups.values() if group.key}
    if view_data.keys and not before:
        return [int(track) for track in view_data.ids[view_data.tracks.taste < 0]]
    return suggestions.leading_to(
        db, (before[key] for key in before.keys() - view_data.index.keys())
    )


def _updated_space(
    db: Database, view_data: ViewData, stored_model: StoredModel, gone: Ids
) -> tuple[Vectors, VectorFile]:
    """Store new vectors and erase those that are gone. Return the snapshot's rows and the file."""
    ids, stored = view_data.ids, stored_model.space()
    gone = gone[gone < len(stored)]
    gone = gone[stored[gone].any(axis=1)]
    file = stored_model.file.append(gone, np.zeros((len(gone), stored.shape[1]), np.float32))
    space = np.take(stored, ids, axis=0, mode="clip")
    new = (ids >= len(stored)) | ~space[:, :4].any(axis=1)
    if new.any():
        vectors, _ = read_vectors(db, ids[new], view_data.view.report.facet_versions)
        space[new] = pipeline.embed(stored_model.model, vectors)
        file = file.append(ids[new], space[new])
    return space, file


def _store_effects(db: Database, view: View, updated: pipeline.Updated) -> None:
    """Record what an update did for each lesson that it was the first to apply."""
    new = lessons.without_effect(db, view.id)
    changes = [
        WeightChange(facet, view.report.facets.get(facet, 0), share)
        for facet, share in updated.model.facet_shares().items()
    ]
    changes.sort(key=lambda change: -abs(change.after - change.before))
    shared = Effect(
        followers=len(updated.followers),
        constraints=updated.constraints,
        weights=tuple(changes[:WEIGHT_CHANGES_KEPT]),
        misplaced=len(updated.misplaced),
        shared_with=len(new) - 1,
    )
    for lesson in new:
        moved = lesson.tracks if lesson.kind == "move" else ()
        effect = replace(shared, tracks=len(moved), examples=listings.album_count(db, moved))
        lessons.set_effect(db, lesson.id, effect)
        log.info(
            "lesson %d (%s): %d constraints added, %d similar tracks followed",
            lesson.id, lesson.destination or lesson.kind, effect.constraints, effect.followers,
        )  # fmt: skip
