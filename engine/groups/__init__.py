"""What groups stand for: the user's own groups, moods, and the traits that name a group."""

from .moods import QUADRANTS, mood_at, mood_path
from .traits import distinctive_traits, name_for_tracks, sample_of, trait_shares
from .user_groups import (
    UserGroups,
    build_user_groups,
    folder_key,
    folder_of,
    named_key,
    user_group_sort_key,
)

__all__ = [
    "QUADRANTS",
    "UserGroups",
    "build_user_groups",
    "distinctive_traits",
    "folder_key",
    "folder_of",
    "mood_at",
    "mood_path",
    "name_for_tracks",
    "named_key",
    "sample_of",
    "trait_shares",
    "user_group_sort_key",
]
