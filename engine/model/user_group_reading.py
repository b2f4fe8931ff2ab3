"""Reading the groups that the user made in a learned view, and the tracks that are in them."""

from collections.abc import Iterable

from ...storage.database import Database
from ...storage.derived import views
from ...storage.scanned import folders
from ...storage.user_data import lessons
from ...storage.user_data.lessons import Lesson
from ..groups import GROUP_LESSON_KINDS, UserGroups, build_user_groups


def read_user_groups(db: Database, view: int) -> UserGroups:
    """Return the user's groups in a view. Only the main learned view includes taste folders."""
    return user_groups_from_lessons(db, view, lessons.of_view(db, view, GROUP_LESSON_KINDS))


def user_groups_from_lessons(db: Database, view: int, of_view: Iterable[Lesson]) -> UserGroups:
    """Return the user's groups in a view whose lessons have been read already."""
    taste_folders = folders.tastes(db) if view == views.LEARNED else []
    about_groups = (lesson for lesson in of_view if lesson.kind in GROUP_LESSON_KINDS)
    return build_user_groups(taste_folders, about_groups)


def user_groups_of_tracks(
    db: Database, view: int, user_groups: UserGroups, tracks: Iterable[int]
) -> dict[int, str | None]:
    """Return, for each present track, the key of the user's group that holds it, or None."""
    return {
        track: user_groups.key_for_track(track, folder.taste_id if view == views.LEARNED else None)
        for track, folder in folders.of_tracks(db, tracks).items()
    }
