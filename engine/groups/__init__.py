"""The meaning and naming of groups: those that the user made, moods, and shared traits."""

from .moods import QUADRANTS, mood_at, mood_levels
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
    "mood_levels",
    "name_for_tracks",
    "named_key",
    "sample_of",
    "trait_shares",
    "user_group_sort_key",
]
