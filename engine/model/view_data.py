"""What the database says about one learned view, in the learner's terms."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ...audio.facets import FACET_WEIGHTS, FACET_WIDTHS
from ...learning.corpus import Answer, Corpus, Facet, Source
from ...learning.hierarchy import Tree
from ...storage.database import Database
from ...storage.derived import groups, views
from ...storage.derived.groups import Group
from ...storage.derived.views import View
from ...storage.queries import arrays
from ...storage.queries.arrays import Ids
from ...storage.scanned import folders
from ...storage.user_data import lessons
from ...storage.user_data.lessons import Lesson
from ..groups import UserGroups, build_user_groups, folder_key
from .vector_file import Vectors

# What a move or a placement weighs, against 1 for a track that has always lain in its folder.
CORRECTION_WEIGHT = 3.0
_ANSWERS: tuple[lessons.Kind, ...] = ("closer", "together", "apart", "feedback")


def read_user_groups(db: Database, view: int) -> UserGroups:
    tastes = folders.tastes(db) if view == views.LEARNED else []
    return build_user_groups(tastes, lessons.of_view(db, view, ["place", "rename"]))


def user_groups_of_tracks(
    db: Database, view: int, own: UserGroups, tracks: Iterable[int]
) -> dict[int, str | None]:
    """Return the destination in which the user has put each present track, if any."""
    return {
        track: own.of_track(track, folder.taste_id if view == views.LEARNED else None)
        for track, folder in folders.holding(db, tracks).items()
    }


def facets_of(facet_versions: Iterable[str]) -> tuple[Facet, ...]:
    facets, start = [], 0
    for name in facet_versions:
        columns = slice(start, start + FACET_WIDTHS[name])
        facets.append(Facet(name, columns, FACET_WEIGHTS.get(name, 1.0)))
        start = columns.stop
    return tuple(facets)


def read_vectors(
    db: Database, ids: Ids, facet_versions: Mapping[str, int]
) -> tuple[Vectors, list[str]]:
    """Return the families side by side, and the names of those that every track has."""
    facets = facets_of(facet_versions)
    vectors = np.zeros((len(ids), facets[-1].columns.stop), np.float32)
    whole = [
        f.name
        for f in facets
        if arrays.read_vectors(db, ids, f.name, facet_versions[f.name], vectors[:, f.columns])
        == len(ids)
    ]
    return vectors, whole


def _lookup(keys: Ids, table: Mapping[int, int]) -> Ids:
    known, inverse = np.unique(keys, return_inverse=True)
    return np.array([table.get(key, -1) for key in known.tolist()], np.int64)[inverse]


class ViewData:
    """Rows are the present, described tracks. The learner's folders are the destinations."""

    def __init__(self, db: Database, view: View, extra: Sequence[Lesson] = ()) -> None:
        self.view = view
        self.tracks = arrays.analysed_tracks(db)
        self.ids = self.tracks.ids
        self.destinations = read_user_groups(db, view.id)
        self.keys = list(self.destinations.by_key)
        self.index = {key: i for i, key in enumerate(self.keys)}
        self.read_groups(db)
        self.overruled_placements = set(self.destinations.void)
        self._taste = self.tracks.taste if view.id == views.LEARNED else np.full(len(self.ids), -1)
        self._moves = lessons.corrections(db) if view.id == views.LEARNED else []
        answered = [*lessons.of_view(db, view.id, _ANSWERS), *extra]
        named = [track for lesson in answered for track in lesson.tracks]
        named += [*self.destinations.placements, *(move.track for move in self._moves)]
        rows = zip(named, self.tracks.rows(named).tolist(), strict=True)
        self.row_of = {track: row for track, row in rows if row >= 0}  # for tracks in lessons
        self.answered = [a for a in answered if all(track in self.row_of for track in a.tracks)]

    def read_groups(self, db: Database) -> None:
        """Read the view's groups, and the group of each row, as they are stored by now."""
        self.groups = {group.id: group for group in groups.of_view(db, self.view.id)}
        tracks, group = arrays.members(db, self.view.id)
        rows = self.tracks.rows(tracks)
        self.members = np.full(len(self.ids), -1)
        self.members[rows[rows >= 0]] = group[rows >= 0]

    def rows(self, tracks: Iterable[int]) -> Ids:
        """Return the rows of those of the tracks that have one."""
        rows = self.tracks.rows(list(tracks))
        return rows[rows >= 0]

    def corpus(
        self,
        vectors: Vectors,
        facets: tuple[Facet, ...],
        sources: tuple[Source, ...] = (),
    ) -> Corpus:
        own = self.destinations.by_key.values()
        folder = _lookup(
            self._taste, {d.folder or 0: self.index[d.key] for d in own if d.is_folder}
        )
        weight = np.where((self.tracks.guessed > 0) & (folder >= 0), 0.0, 1.0)
        rejected = self._apply_moves(weight)
        hints = self._apply_placements(folder, weight)
        album = np.where(self.tracks.compilation > 0, -1, self.tracks.album)
        _, first, copy = np.unique(self.tracks.recording, return_index=True, return_inverse=True)
        return Corpus(
            vectors=vectors,
            facets=facets,
            parents=np.array([self.index.get(d.parent or "", -1) for d in own], np.int64),
            folder=folder,
            weight=weight,
            album=album,
            unit=album if self.view.albums else np.full(len(album), -1),
            artist=self.tracks.artist,
            recording=self.ids[first][copy],  # the same whatever order the tracks were heard in
            rejected=rejected,
            answers=(*map(self._answer, self.answered), *hints),
            sources=sources,
        )

    def tree(self) -> Tree:
        """Return the view as it is stored."""
        children: dict[int | None, list[Group]] = {}
        for group in self.groups.values():
            children.setdefault(group.parent, []).append(group)
        order = list(children[None])
        for group in order:
            order += sorted(children.get(group.id, ()), key=lambda child: child.id)
        place = {group.id: i for i, group in enumerate(order)}
        return Tree(
            ids=np.array(list(place), np.int64),
            parent=np.array([-1 if g.parent is None else place[g.parent] for g in order], np.int64),
            folder=np.array([self.index.get(g.key or "", -1) for g in order], np.int64),
            group=_lookup(self.members, place),
            prototype=self.tracks.rows([g.prototype or 0 for g in order]),
        )

    def _apply_moves(self, weight: np.ndarray) -> Ids:
        """Weigh the moved tracks, and return the (row, folder) pairs that mean "not here"."""
        left_behind = []
        for move in self._moves:
            if (row := self.row_of.get(move.track)) is None:
                continue
            if move.folder == self._taste[row] and weight[row]:
                weight[row] = CORRECTION_WEIGHT
            left = self.index.get(folder_key(move.came_from[-1])) if move.came_from else None
            if left is not None:
                left_behind.append((row, left, move.came_from[-1]))
        rows, origins, tastes = np.array(left_behind, np.int64).reshape(-1, 3).T
        # A folder that still holds the recording, as after a copy, has not been rejected.
        span = max(self._taste.max(initial=0), tastes.max(initial=0)) + 2
        kept = self.tracks.recording * span + self._taste
        rejected = ~np.isin(self.tracks.recording[rows] * span + tastes, kept)
        return np.column_stack([rows, origins])[rejected]

    def _apply_placements(self, folder: Ids, weight: np.ndarray) -> list[Answer]:
        """Label the placed tracks. Those whose folder overrules that still train the metric."""
        overruled = []
        for track, (key, lesson) in self.destinations.placements.items():
            if (row := self.row_of.get(track)) is None:
                continue
            taste = int(self._taste[row])
            if self.destinations.of_track(track, taste if taste >= 0 else None) == key:
                folder[row] = self.index[key]
                weight[row] = CORRECTION_WEIGHT if lesson.kind == "place" else weight[row]
            elif lesson.kind == "place":
                self.overruled_placements.add(lesson.id)
                overruled.append((row, self.index[key]))
        labels, first = np.unique(folder, return_index=True)
        example = dict(zip(labels.tolist(), first.tolist(), strict=True))
        return [
            Answer("together", (row, example[label]), binding=False)
            for row, label in overruled
            if label in example
        ]

    def _answer(self, lesson: Lesson) -> Answer:
        rows = tuple(self.row_of[track] for track in lesson.tracks)
        if lesson.kind == "closer" or lesson.kind == "together" or lesson.kind == "apart":
            return Answer(lesson.kind, rows)
        return Answer("together" if lesson.value == "more" else "apart", rows, binding=False)
